-- A test lists what is wrong. If it lists anything, `probant build` publishes nothing.
select reporting_date, sum(exposure) from {{ ref('fct_exposures') }} group by reporting_date
except
select reporting_date, sum(exposure) from {{ ref('sector_mix') }} group by reporting_date
