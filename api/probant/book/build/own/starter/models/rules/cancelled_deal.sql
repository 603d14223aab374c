-- A rule lists offending rows by `source` and `row_id`, each with a `reason` for the steward.
select
    rows_to_check.source,
    rows_to_check.row_id,
    'cancelled under ticket ' || cancellations.ticket as reason
from {{ ref('rows_to_check') }} as rows_to_check
inner join {{ ref('cancellations') }} as cancellations using (source, deal)
