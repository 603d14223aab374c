-- The rows of fct_rows that are not settled. They are few, and several models read them.
select * from {{ ref('fct_rows') }}
where not is_settled
