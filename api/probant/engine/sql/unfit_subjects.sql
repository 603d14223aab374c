{# All of them, or those among some `keys`. #}
{% set only %}
{% if keys %}
and subject_no in (select counterparty_no from dim_counterparties where counterparty_key in ({% for key in keys %}{{ bind(key) }}, {% endfor %}null))
{% endif %}
{% endset %}
select level, counterparty_key, name, status, cause
from ({% include 'unfit.sql' %}) join fct_subject_totals using (level, subject_no)
order by size_rank
