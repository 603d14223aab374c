-- One row per raw row that may repeat another, or lacks its id. They are few, and finding them takes a pass over all.
select * from {{ ref('int_rows_judged') }}
where may_be_duplicate or (has_id_column and exposure_id is null)
