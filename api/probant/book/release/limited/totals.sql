{# What answers read beside the rows. The marts of the whole book, such as the ledger's and the law's, are left out. #}
create table dim_files as from {{ stored.dim_files }} semi join fct_rows using (source, part_no);
create table fct_readings as {{ model('fct_readings') }};
create table fct_doubtful_rows as {{ model('fct_doubtful_rows') }};
create table fct_totals as from ({{ model('fct_totals', stg_parts='dim_files') }}) order by counterparty_no;
create table fct_category_totals as {{ model('fct_category_totals') }};

create table candidates as
select book_date, counterparty_no, subject_no as candidate_no from {{ stored.fct_memberships }}
where level = 'counterparty' and not is_certain
    and counterparty_no in (select counterparty_no from dim_counterparties)
    and subject_no in (select counterparty_no from dim_counterparties);
create table fct_memberships as {{ model('fct_memberships', stg_candidates='candidates') }};

{# Every column of a verdict stays null. #}
create table fct_subject_totals as from {{ stored.fct_subject_totals }} limit 0;
insert into fct_subject_totals by name
with subjects as (
    select
        members.book_date, level, subject_no,
        coalesce(sum(value) filter (is_certain), 0) as value,
        coalesce(sum(case when is_certain then low else low_if_out end), 0) as low,
        case when bool_or(rows_unbounded > 0) is not true
            then coalesce(sum(case when is_certain then high else high_if_out end), 0)
        end as high,
        coalesce(sum(rows_kept) filter (is_certain), 0) as rows_kept,
        count(distinct counterparty_no) filter (is_certain) as member_count
    from fct_memberships as members left join fct_totals using (counterparty_no)
    group by all
)
select
    subjects.*, counterparty_key, name,
    row_number() over (partition by level order by rows_kept = 0, value desc, name, subject_no) as size_rank
from subjects join dim_counterparties on subject_no = counterparty_no;

create view fct_exposures as {{ gold }}
