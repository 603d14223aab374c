{# What answers read beside the rows. The marts of the whole book, such as the ledger's and the law's, are left out. #}
create table dim_files as from {{ stored.dim_files }} semi join fct_rows using (source, part_no);
create table fct_readings as {{ model('fct_readings', step_unsettled_rows='(from fct_rows where not is_settled)') }};
create table fct_doubtful_rows as {{ model('fct_doubtful_rows') }};
create table fct_totals as from ({{ model('fct_totals', stg_parts='dim_files') }}) order by counterparty_no;
create table fct_category_totals as {{ model('fct_category_totals') }};

create table links as
select book_date, counterparty_no, subject_no as candidate_no from {{ stored.fct_memberships }}
where level = 'counterparty' and not is_certain and counterparty_no in (select counterparty_no from dim_counterparties);
{# A crowd is linked only through the one who stands for it. If their rows do not name that one, its first bearer does. #}
create table orphans as
select book_date, counterparty_no, min(counterparty_no) over (partition by candidate_no) as head_no from links
where candidate_no in (select counterparty_no from {{ stored.dim_counterparties }} where doubt = 'crowd')
    and candidate_no not in (select counterparty_no from dim_counterparties)
qualify counterparty_no != head_no;
update dim_counterparties set doubt = 'crowd' where counterparty_no in (select head_no from orphans);
create table candidates as
from links where candidate_no in (select counterparty_no from dim_counterparties)
union from orphans
union select book_date, head_no, counterparty_no from orphans;
create table fct_memberships as {{ model('fct_memberships', stg_candidates='candidates') }};

{# Of what a crowd adds, only the exposure is read: the rest serves verdicts. #}
create table crowd_totals as
select
    book_date, counterparty_no, sum(low_if_out) as low_if_out, sum(high_if_out) as high_if_out,
    sum(rows_unbounded) > 0 as is_unbounded, 0 as floor_high
from fct_totals group by all;
create table no_shares as from {{ stored.fct_crr_counterparties }} limit 0;
create table crowds as {{ model(
    'steps/step_crowds',
    step_counterparty_totals='crowd_totals', step_netted_rows='crowd_totals', fct_crr_counterparties='no_shares',
) }};

{# Every column of a verdict stays null. #}
create table fct_subject_totals as from {{ stored.fct_subject_totals }} limit 0;
insert into fct_subject_totals by name
with subjects as (
    select
        members.book_date, level, subject_no,
        coalesce(sum(value) filter (is_certain), 0) as value,
        coalesce(sum(case when is_certain then totals.low else low_if_out end), 0) + {{ of_crowd('low') }} as low,
        case when bool_or(rows_unbounded > 0 or crowds.is_unbounded) is not true
            then coalesce(sum(case when is_certain then totals.high else high_if_out end), 0) + {{ of_crowd('high') }}
        end as high,
        coalesce(sum(rows_kept) filter (is_certain), 0) as rows_kept,
        count(distinct counterparty_no) filter (is_certain) as member_count
    from fct_memberships as members
    left join fct_totals as totals using (counterparty_no)
    left join crowds using (level, subject_no)
    group by all
)
select
    subjects.*, counterparty_key, name,
    row_number() over (partition by level order by rows_kept = 0, value desc, name, subject_no) as size_rank
from subjects join dim_counterparties on subject_no = counterparty_no;

create view fct_exposures as {{ gold }}
