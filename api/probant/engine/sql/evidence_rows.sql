{#
    The rows behind a figure or, with `doubtful`, those that widen its range. `value`, `low` and `high` are what each
    adds to a sum of the fields in `added`, times `sign`. Only data quality asks for rows of another `status` than kept.
#}
{% set columns = used | map(attribute='column') | list %}
{% for source in scope.sources('line', *columns) if status == 'kept' %}
{% set truth, span = scope.scope.tests(source), addend(source, added, true)[0] %}
{% set is_sure = '(%s and %s)' % (truth.sure, source.presence.sure) %}
{% set low, high = (span.low, span.high) if not span.is_exact else ['coalesce(%s, 0)' % span.value] * 2 %}
{% set low = 'case when %s or %s <= 0 then %s when %s > 0 then 0 end' % (is_sure, low, low, low) %}
{% set high = 'case when %s or %s >= 0 then %s when %s < 0 then 0 end' % (is_sure, high, high, high) %}
{{ 'union all by name' if not loop.first else 'select * from (' }}
select
    t.* replace (
        {{ sign }} * {{ span.value if doubtful else 'coalesce(%s, 0)' % span.value }} as value,
        {{ sign }} * {{ low if sign > 0 else high }} as low, {{ sign }} * {{ high if sign > 0 else low }} as high
    ),
    {% for field in used %}{{ source.column(field) }} as used_{{ loop.index0 }}, {% endfor %}
from {{ source.relation }} as t
where
    {% if doubtful %}
    {# A settled row is in doubt only by its place in the scope, which needs no other column read. #}
    {% if source.kind == 'settled' and not scope.scope.changes %}{{ truth.sure != truth.possible }} and not {{ truth.sure }} and{% endif %}
    {{ truth.possible }} and (
        ({{ low }}) is distinct from ({{ high }}) or not {{ truth.sure }} and {{ source.presence.counted }}
        {% for field in used %} or {{ source.unsure(field) }} or not {{ source.presence.sure }}{% endfor %}
    )
    {% else %}
    {{ truth.counted }} and {{ source.presence.counted }}
    {% endif %}
{{ ') as t where true' if loop.last }}
{% else %}
select t.* from {{ scope.rows }} as t
where {{ scope.counted }}
    {% if status %} and t.status = {{ bind(status) }}{% endif %}
    {% if reason %} and list_contains(string_split(t.reasons, ','), {{ bind(reason) }}){% endif %}
{% endfor %}
{% if row %}
    and t.line = {{ [row[1]] | numbers }}
    and (t.source, t.part_no) in (select source, part_no from dim_files where row_prefix = {{ bind(row[0]) }})
{% endif %}
{% if limit %}
order by {{ 't.high desc nulls first' if doubtful else 't.value desc nulls last' }}, t.source, t.part_no, t.line
limit {{ [limit] | numbers }} offset {{ [offset] | numbers }}
{% endif %}
