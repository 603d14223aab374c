{# The counterparties whose rows are, or may be, those of some keys: alone, with their groups, or with all below them. #}
{% from 'macros.sql' import members %}
with recursive named (counterparty_no, group_no) as (
    select counterparty_no, group_no from dim_counterparties
    where counterparty_key in (select unnest(from_json({{ bind(keys) }}, '["varchar"]')))
    {% if level == 'family' %}
    union
    select below.counterparty_no, below.group_no from named join dim_counterparties as below on named.counterparty_no = below.parent_no
    {% endif %}
)
{% call members(book) %}
    level = '{{ 'group' if level == 'group' else 'counterparty' }}'
    and subject_no in (select {{ 'group_no' if level == 'group' else 'counterparty_no' }} from named)
{% endcall %}
