select
    source,
    row_id,
    'matured on ' || maturity_date as reason
from {{ ref('rows_to_check') }}
where maturity_date < reporting_date and exposure > 0
