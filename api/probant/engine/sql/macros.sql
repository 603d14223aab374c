{# In questions about limits a filter only picks who is listed: those with a row that may be in scope. #}
{% macro is_picked(scope, level, subject_no) %}
{% if scope.is_whole_book %}
true
{% else %}
{{ subject_no }} in (
    select subject_no from fct_memberships where level = {{ level }} and is_certain and counterparty_no in (
        {% for source in scope.sources('counterparty_no') %}
        {% set truth = scope.scope.tests(source) %}
        {{ 'union all' if not loop.first }}
        select t.counterparty_no from {{ source.relation }} as t
        where {{ truth.counted }} and {{ 't.rows_kept + t.rows_rejected + t.rows_doubtful > 0' if source.is_rollup else 'true' }}
            or {{ truth.possible }} and ({{ 't.rows_unbounded > 0' if source.is_rollup else 't.high is null' }} or t.high > 0)
        {% endfor %}
    )
)
{% endif %}
{% endmacro %}

{# The bearers of each name or id that has too many to be linked in pairs, under the one that stands for them. #}
{% macro crowds(book) %}
select subject_no as head_no, counterparty_no as bearer_no from {{ book.schema }}.fct_memberships
where level = 'counterparty' and not is_certain
    and subject_no in (select counterparty_no from {{ book.schema }}.dim_counterparties where doubt = 'crowd')
{% endmacro %}

{# Those whose rows are, or may be, those of the subjects that the caller's condition picks. #}
{% macro members(book) %}
select counterparty_no, is_certain from fct_memberships where {{ caller() }}
{% if book.doubts.has_crowds %}
union
select bearer_no, false from ({{ crowds(book) }})
where head_no in (select counterparty_no from fct_memberships where not is_certain and {{ caller() }})
{% endif %}
{% endmacro %}

{# Whether `value` meets the plan's comparison, and whether some or every value from `low` to `high` does. #}
{% macro meets(op, bound, bound_to, value) %}
({{ value }} {% if op == 'between' %}between {{ bound }} and {{ bound_to }}{% else %}{{ op }} {{ bound }}{% endif %})
{% endmacro %}

{# A null end has no bound. #}
{% macro may_meet(op, bound, bound_to, low, high) %}
{% if op == 'between' %}
(coalesce({{ low }} <= {{ bound_to }}, true) and coalesce({{ high }} >= {{ bound }}, true))
{% else %}
coalesce({{ high if '>' in op else low }} {{ op }} {{ bound }}, true)
{% endif %}
{% endmacro %}

{% macro must_meet(op, bound, bound_to, low, high) %}
{% if op == 'between' %}
coalesce({{ low }} >= {{ bound }} and {{ high }} <= {{ bound_to }}, false)
{% else %}
coalesce({{ low if '>' in op else high }} {{ op }} {{ bound }}, false)
{% endif %}
{% endmacro %}
