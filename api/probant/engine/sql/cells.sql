{#
    The one pass over a book's rows. Rows with the same keys and the same states (see truth.py) make a cell, so that
    ranges cost nothing per row. Term N leaves its aggregates in the columns aN...
#}

{% from 'macros.sql' import crowds %}
{% from 'medians.sql' import listed with context %}

{# An aggregate that is null as soon as one of its inputs is: a missing bound must not be passed over. #}
{% macro strict(function, input, only=none) -%}
{% set filter = ' filter (%s)' % only if only else '' %}
(case when count({{ input }}){{ filter }} = count(*){{ filter }} then {{ function }}({{ input }}){{ filter }} end)
{%- endmacro %}

{% macro bound(function, span, end) -%}
{{ function ~ '(' ~ span.value ~ ')' if span.is_exact else strict(function, end) }}
{%- endmacro %}

{% macro counts(source, spans) %}
{% if source.is_rollup %}
    {% for name in ['rows_kept', 'rows_sure', 'rows_rejected', 'rows_doubtful'] %}
    sum(t.{{ name }})::bigint as {{ name }},
    {% endfor %}
    sum(t.score_sum) as score_sum, max(t.newest_as_of) as newest_as_of, max(t.fresh_until) as fresh_until
{% elif source.kind == 'settled' %}
    count(*) as rows_kept, count(*) as rows_sure, count(*) as rows_most, 0 as rows_rejected, 0 as rows_doubtful,
    sum(t.score) as score_sum, max(t.as_of) as newest_as_of, {{ source.fresh_until }} as fresh_until
{% else %}
    count(*) filter (t.status = 'kept') as rows_kept, count(*) filter (t.presence = 'sure') as rows_sure,
    sum(t.rows_most)::bigint as rows_most, count(*) filter (t.status = 'rejected') as rows_rejected,
    count(*) filter (
        t.high is distinct from t.low{% for span in spans %} or {{ span.high }} is distinct from {{ span.low }}{% endfor %}
    ) as rows_doubtful,
    sum(t.score) filter (t.status = 'kept') as score_sum, max(t.as_of) filter (t.status = 'kept') as newest_as_of,
    {{ source.fresh_until }} as fresh_until
{% endif %}
{% endmacro %}

{# `_out` is what the cell adds when its rows only may be in: the negative ones to `low`, the positive ones to `high`. #}
{% macro sums(a, source, term, is_roomy) %}
{% if source.is_rollup %}
    sum(t.value)::{{ NUMBER }} as {{ a }},
    {% for name, column in [('low', 'low'), ('low_out', 'low_if_out'), ('high', 'high'), ('high_out', 'high_if_out')] %}
    (case when {{ 'sum(t.rows_unbounded) = 0' if 'high' in name else 'true' }} then sum(t.{{ column }}) end)::{{ NUMBER }} as {{ a }}_{{ name }},
    {% endfor %}
{% else %}
    {% set span, is_negative = addend(source, term.fields, is_roomy) %}
    {% set total = 'coalesce(sum(%s)::%s, 0)' % (span.value, NUMBER) %}
    {{ total }} as {{ a }},
    {% if span.is_exact %}
    {% set taken = '0' if is_negative == 'false'
        else 'coalesce(sum(case when %s then least(%s, 0) end)::%s, 0)' % (is_negative, span.value, NUMBER) %}
    {{ total }} as {{ a }}_low, {{ taken }} as {{ a }}_low_out, {{ total }} as {{ a }}_high, {{ total }} - {{ taken }} as {{ a }}_high_out,
    {% else %}
    {% for end, input, op in [('low', span.low, '>'), ('high', span.high, '<')] %}
    {{ strict('sum', input) }}::{{ NUMBER }} as {{ a }}_{{ end }},
    {{ strict('sum', 'case when ' ~ input ~ op ~ ' 0 then 0 else ' ~ input ~ ' end') }}::{{ NUMBER }} as {{ a }}_{{ end }}_out,
    {% endfor %}
    {% endif %}
{% endif %}
{% endmacro %}

{% macro aggregates(a, source, term, is_roomy, band) %}
{% if term.op == 'sum' %}
    {{ sums(a, source, term, is_roomy) }}
{% elif term.op == 'distinct' %}
    {% set field = term.fields[0] %}
    {{ source.column(field) }} as {{ a }},
    {% if field.name in ('counterparty', 'group') %}
    t.counterparty_no is null as {{ a }}_unknown,
    {% if source.book.doubts.has_candidates %}
    t.counterparty_no in (
        select counterparty_no from {{ source.book.schema }}.fct_memberships
        where level = '{{ field.name }}' and not is_certain
    ) is true
    {% else %}false{% endif %} as {{ a }}_may_merge,
    {% else %}
    {{ source.unsure(field) }} as {{ a }}_unknown, {{ source.unmapped(field) }} as {{ a }}_may_merge,
    {% endif %}
{% elif term.op in ('min', 'max') %}
    {% set span = source.span(term.fields[0]) %}
    {% set near, far, other = (span.low, span.high, 'max') if term.op == 'min' else (span.high, span.low, 'min') %}
    {{ term.op }}({{ span.value }}) as {{ a }}, {{ bound(term.op, span, near) }} as {{ a }}_outer,
    {{ term.op }}({{ far }}) as {{ a }}_inner, {{ bound(other, span, far) }} as {{ a }}_far,
{% elif term.op == 'median' %}
    {{ listed(a, source.span(term.fields[0]), band if source.kind == 'settled' else none) }}
{% endif %}
{% endmacro %}

{# One branch per slot, which is a book with its scope, and per relation of that book. #}
{% macro cells(query) %}
{% for slot in query.slots %}
{% set slot_no = loop.index0 %}
{% for source in slot.sources(query, bind) %}
{% set truth, book = slot.scope.tests(source), source.book %}
{# A crowd's rows are added up once more, under the negative of its number, for the line of each bearer. #}
{% set pools = book.doubts.has_crowds and query.keys | selectattr('name', 'in', ('counterparty', 'group')) | list %}
{{ 'union all by name' if slot_no or not loop.first }}
select
    {{ slot_no }} as slot, c.*,
    {# A row is in the line of its own name or value, and may be in that of a candidate or of any code. #}
    {% for key in query.keys %}
    {% set n = loop.index0 %}
    {% if key.name in ('counterparty', 'group') %}
    party{{ n }}.key as k{{ n }}, party{{ n }}.name as label{{ n }}, member{{ n }}.is_certain is not false{{ ' and (typed%d < 0) is not true' % n if pools }} as own{{ n }},
    {% elif source.unmapped(key) != 'false' %}
    code{{ n }} as k{{ n }}, code{{ n }} is not distinct from typed{{ n }} as own{{ n }},
    {% else %}
    typed{{ n }} as k{{ n }}, true as own{{ n }},
    {% endif %}
    {% endfor %}
from (
    select
        {% for key in query.keys %}
        {% set n = loop.index0 %}
        {% if key.name in ('counterparty', 'group') %}
        {{ 'coalesce(stand_in, t.counterparty_no)' if pools else 't.counterparty_no' }} as typed{{ n }},
        {% elif key.name == 'deal' %}
        {# In a ranking of deals, the settled rows that cannot make it share one cell. #}
        {% set may_rank = 'true' if not query.ranked_deals or source.kind != 'settled' else
            'coalesce(t.value >= (select max(t.value, ' ~ query.ranked_deals ~ ')[' ~ query.ranked_deals ~ '] from '
            ~ slot.sources(query, bind, with_deals=false)[0].relation ~ ' as t where ' ~ truth.sure ~ '), true)' %}
        case when {{ may_rank }} then t.deal_key end as typed{{ n }},
        case when {{ may_rank }} then t.deal_label end as label{{ n }},
        {% else %}
        {{ source.column(key) }} as typed{{ n }},
        {% if source.unmapped(key) != 'false' %}{{ source.unmapped(key) }} and not {{ source.unsure(key) }} as unmapped{{ n }},{% endif %}
        {% endif %}
        {% endfor %}
        {# One bit for each key in which the row may have any value. #}
        0{% for key in query.keys %}{% if source.unsure(key) != 'false' %} + {{ 2 ** loop.index0 }} * {{ source.unsure(key) }}::int{% endif %}{% endfor %} as wild,
        {{ 't.source,' if query.wants_sources }}
        {{ truth.state(is_possible=true) }} as state,
        {% for wheres in query.where_sets %}
        {{ slot.truth(wheres, source).state() }} as w{{ loop.index0 }},
        {% endfor %}
        {% for term in query.cell_terms %}
        {{ aggregates('a' ~ loop.index0, source, term, query.is_roomy, query.bands.get((slot_no, loop.index0))) }}
        {% endfor %}
        {{ counts(source, query.spans(source)) }}
    from {{ source.relation }} as t
    {% if pools %}
    left join (select distinct bearer_no, unnest([bearer_no, -head_no]) as stand_in from ({{ crowds(book) }}))
        on t.counterparty_no = bearer_no
    {% endif %}
    where {{ truth.possible }}{{ ' and t.rows_kept + t.rows_rejected + t.rows_doubtful > 0' if source.is_rollup }}
    group by all
    having count(*) > 0
) as c
{% for key in query.keys %}
{% set n = loop.index0 %}
{% if key.name in ('counterparty', 'group') %}
left join {% if pools %}(
    select level, subject_no, is_certain, unnest(if(is_certain, [counterparty_no], [counterparty_no, -counterparty_no])) as counterparty_no
    from {{ book.schema }}.fct_memberships
){% else %}{{ book.schema }}.fct_memberships{% endif %} as member{{ n }}
    on member{{ n }}.level = '{{ key.name }}' and c.typed{{ n }} = member{{ n }}.counterparty_no
left join {{ parties(book, bind) }} as party{{ n }} on member{{ n }}.subject_no = party{{ n }}.counterparty_no
{% elif source.unmapped(key) != 'false' %}
cross join unnest(
    case when unmapped{{ n }} then [typed{{ n }}{% for code in source.codes(key) %}, {{ bind(code) }}{% endfor %}] else [typed{{ n }}] end
) as codes{{ n }} (code{{ n }})
{% endif %}
{% endfor %}
{% endfor %}
{% endfor %}
{% endmacro %}

{# Of the cells in scope: what freshness and confidence are judged on. #}
{% macro tally() %}
{% set is_in = 'filter (state >= 2)' %}
{% for name in ['rows_kept', 'rows_rejected', 'score_sum'] %}coalesce(sum({{ name }}) {{ is_in }}, 0) as {{ name }}, {% endfor %}
coalesce(sum(case when state = 3 then rows_doubtful else rows_kept + rows_rejected end), 0) as rows_doubtful,
max(newest_as_of) {{ is_in }} as newest_as_of, max(fresh_until) {{ is_in }} as fresh_until
{% endmacro %}
