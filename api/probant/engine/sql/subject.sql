{% from 'macros.sql' import members %}
{% set level = bind(level) %}
select
    *,
    (
        select list((counterparty_no, is_certain)) from (
            {% call members(book) %}level = {{ level }} and subject_no = {{ [number] | numbers }}{% endcall %}
        )
    ) as members
from fct_subject_totals
where level = {{ level }} and subject_no = {{ [number] | numbers }}
