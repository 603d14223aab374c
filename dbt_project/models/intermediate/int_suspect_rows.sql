-- The rows of int_suspect_cells, judged. Several models read them.
select * from {{ ref('int_rows_judged') }}
where is_suspect
