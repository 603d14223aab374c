-- One row per counterparty and per group: its whole exposure, its range, and the verdict against its limit.
{% set causes = own_causes().split() %}
with

members as (

    select * from {{ ref('fct_memberships') }}

),

counterparties as (

    select * from {{ ref('dim_counterparties') }}

),

totals as (

    select * from {{ ref('step_counterparty_totals') }}

),

commitments as (

    select * from {{ ref('fct_crr_counterparties') }}

),

books as (

    select * from {{ ref('stg_books') }}

),

unplaced as (

    select * from {{ ref('step_unplaced') }}

),

crowds as (

    select * from {{ ref('step_crowds') }}

),

floors as (

    select
        book_date,
        counterparty_no,
        sum(floor_value) as value,
        sum(floor_low) as low,
        sum(floor_high) as high
    from {{ ref('step_netted_rows') }}
    group by book_date, counterparty_no

),

subjects as (

    select
        members.book_date,
        members.level,
        members.subject_no,
        {{ sum_certain('totals.value') }} as value,
        coalesce(sum(case when members.is_certain then totals.low else totals.low_if_out end), 0)
        + {{ of_crowd('low') }} as low,
        case
            when bool_or(totals.is_unbounded or crowds.is_unbounded) is not true
                then coalesce(sum(case when members.is_certain then totals.high else totals.high_if_out end), 0)
                + {{ of_crowd('high') }}
        end as high,
        {{ sum_certain('floors.value') }} as floor_value,
        {{ sum_certain('floors.low') }} as floor_low,
        coalesce(sum(floors.high), 0) + {{ of_crowd('floor_high') }} as floor_high,
        {{ sum_certain('commitments.own_undrawn') }} as undrawn,
        {{ sum_certain('commitments.own_undrawn_low') }} as undrawn_low,
        case
            when not bool_or(commitments.is_undrawn_unbounded or crowds.is_undrawn_unbounded is true)
                then sum(commitments.own_undrawn_high) + {{ of_crowd('undrawn_high') }}
        end as undrawn_high,
        {{ sum_certain('totals.rows_kept') }} as rows_kept,
        count(case when members.is_certain then 1 end) as member_count
    from members
    left join crowds
        on members.book_date = crowds.book_date and members.level = crowds.level and members.subject_no = crowds.subject_no
    {% for name in ['totals', 'floors', 'commitments'] -%}
    left join {{ name }}
        on members.book_date = {{ name }}.book_date and members.counterparty_no = {{ name }}.counterparty_no
    {% endfor -%}
    group by members.book_date, members.level, members.subject_no

),

-- Against a limit, a netting set counts for no less than 0, and undrawn amounts count if the bank says so.
counted as (

    select
        subjects.*,
        counterparties.counterparty_key,
        counterparties.name,
        counterparties.limit_amount,
        subjects.value + subjects.floor_value
        + case when books.undrawn_rule = 'count' then subjects.undrawn else 0 end as counted,
        subjects.low + subjects.floor_low
        + case when books.undrawn_rule = 'count' then subjects.undrawn_low else 0 end as counted_low,
        subjects.high + subjects.floor_high
        + case when books.undrawn_rule in ('drawn_only', 'in_amount') then 0 else subjects.undrawn_high end as counted_high,
        unplaced.nameless_high + unplaced.missing
        + case when books.undrawn_rule in ('drawn_only', 'in_amount') then 0 else unplaced.nameless_own_undrawn_high end
            as unplaced_high,
        case
            when books.undrawn_rule is null
                then coalesce(subjects.undrawn_high + unplaced.nameless_own_undrawn_high, counterparties.limit_amount)
        end as undrawn_at_stake,
        coalesce(unplaced.missing, counterparties.limit_amount) as ledger_break_at_stake
    from subjects
    inner join counterparties
        on subjects.book_date = counterparties.book_date and subjects.subject_no = counterparties.counterparty_no
    inner join books on subjects.book_date = books.book_date
    inner join unplaced on subjects.book_date = unplaced.book_date

),

roomed as (

    select
        *,
        cast(limit_amount - counted_high - unplaced_high as decimal(28, 4)) as room_low,
        cast(limit_amount - counted_low as decimal(28, 4)) as room_high
    from counted

)

select
    book_date,
    level,
    subject_no,
    counterparty_key,
    name,
    {% for column in ['value', 'low', 'high', 'counted', 'counted_low', 'counted_high'] -%}
    {{ money(column) }} as {{ column }},
    {% endfor -%}
    limit_amount,
    room_low,
    room_high,
    {{ verdict('room_low', 'room_high') }} as status,
    {{ settled_by('room_low', 'room_high', causes) }} as settled_by,
    {% for cause in causes -%}
    {{ money('coalesce(' ~ cause ~ '_at_stake, 0)') }} as {{ cause }}_at_stake,
    {% endfor -%}
    cast(rows_kept as bigint) as rows_kept,
    member_count,
    cast(row_number() over (
        partition by book_date, level
        order by rows_kept = 0 asc, value desc, name asc, subject_no asc
    ) as int) as size_rank
from roomed
