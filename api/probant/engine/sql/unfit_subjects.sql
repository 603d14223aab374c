select level, counterparty_key, name, status, cause
from ({% include 'unfit.sql' %}) join fct_subject_totals using (level, subject_no)
order by size_rank
