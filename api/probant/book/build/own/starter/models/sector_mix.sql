-- Marts hold every reporting date, so group or filter on it.
select
    reporting_date,
    sector,
    count(*) as deals,
    sum(exposure) as exposure
from {{ ref('fct_exposures') }}
group by reporting_date, sector
