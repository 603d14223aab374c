select counterparty_key, counterparty_no, group_no
from dim_counterparties
where counterparty_key in ({% for key in keys %}{{ bind(key) }}{{ ', ' if not loop.last }}{% endfor %})
