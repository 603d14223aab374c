{# Those about whom a question is refused on `day`, with the refusal's code. It binds nothing, so a query may hold it. #}
select
    level, subject_no,
    case
        when {{ is_late }} or max(fresh_until) < date '{{ day }}' then 'stale_data'
        when sum(score_sum) < {{ book.policy.confidence_floor }} * sum(rows_kept + rows_rejected) then 'low_confidence'
    end as cause
from fct_memberships left join fct_totals using (counterparty_no)
where is_certain {{ only if only is defined }}
group by level, subject_no
having cause is not null
