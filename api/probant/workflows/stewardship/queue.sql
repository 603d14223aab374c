-- One row per thing to review, with the undetermined verdicts that its doubt enters into.
with

-- `is_near`: only money that may be anyone's keeps it from being within.
verdicts as (

    select level, subject_no, level as test, coalesce(counted_high <= limit_amount, false) as is_near
    from fct_subject_totals
    where status = 'undetermined' and (level = 'counterparty' or member_count > 1)

    union all

    select 'group', group_no, 'large_exposure', coalesce(net_high <= limit_amount, false)
    from fct_large_exposures
    where status = 'undetermined'

),

hanging as (

    select
        links.counterparty_no,
        count(*) filter (test != 'large_exposure') as on_limits,
        count(*) filter (test = 'large_exposure') as on_large_exposures,
        count(*) filter (not links.is_certain) as on_name
    from fct_memberships as links
    join verdicts using (level, subject_no)
    group by all

),

suspects as (

    select
        *,
        high is distinct from low as has_range,
        case
            when status = 'rejected' then 'rejected'
            when status = 'duplicate' or contains(flags, 'has_conflict') then 'conflict'
            else 'doubtful'
        end as kind
    from fct_rows
    where
        not is_excluded
        and not contains(flags, 'possible_total')  -- doubts/totals.py lists these.
        -- Its lapsed correction is the item.
        and not (is_lapsed and status != 'rejected' and not contains(flags, 'has_conflict') and shared_with is null)
        and reasons != 'repeated_deal'
        and (
            status = 'rejected'
            or high is distinct from low
            or (status = 'kept' and (is_mitigation_ignored or contains(flags, 'has_conflict')))
        )

),

row_items as (

    select
        kind,
        source,
        part_no,
        line,
        counterparty_no,
        case
            when counterparty_no is null and high > 0 then (select count(*) from verdicts where is_near)
            when has_range then coalesce(on_limits + on_large_exposures, 0)
            when is_mitigation_ignored then coalesce(on_large_exposures, 0)
            else 0
        end as verdicts,
        case when is_mitigation_ignored and not has_range then abs(value) else high - low end as at_stake,
        value,
        is_mitigation_ignored,
        has_legs,
        shared_with,
        counterparty_no in (select counterparty_no from dim_counterparties where doubt = 'shared_id' and is_listed) as is_disputed
    from suspects
    left join hanging using (counterparty_no)
    -- A negative amount is valid. It is worth a steward's time only when a verdict hangs on it.
    where not (kind = 'doubtful' and value < 0 and verdicts = 0 and not regexp_matches(flags, 'possible_duplicate|rule_flagged'))

),

name_items as (

    select
        'name' as kind,
        counterparty_no,
        doubt,
        if(doubt = 'crowd', crowd.on_crowd, coalesce(hanging.on_name, 0)) as verdicts,
        case
            when doubt = 'crowd' then subjects.high - subjects.value
            when counterparty_no in (select counterparty_no from fct_memberships where not is_certain)
                then coalesce(greatest(abs(totals.value), abs(totals.high)), 0)
            else 0
        end as at_stake,
        subjects.value,
        crowd.bearers
    from dim_counterparties as counterparties
    join fct_subject_totals as subjects on subjects.level = 'counterparty' and subject_no = counterparty_no
    left join (
        select counterparty_no, sum(value) as value, sum(high) as high from fct_totals group by all
    ) as totals using (counterparty_no)
    left join (
        select subject_no as counterparty_no, count(*) as bearers, (
            select count(*) from verdicts where verdicts.subject_no = links.subject_no
        ) as on_crowd
        from fct_memberships as links
        where level = 'counterparty' and not is_certain
        group by subject_no
    ) as crowd using (counterparty_no)
    left join hanging using (counterparty_no)
    -- One that only guarantees has no rows, and matters if it may be another.
    where doubt is not null and (totals.value is not null or hanging.on_name > 0 or doubt = 'crowd')

),

-- The doubts that other code found.
given as (

    select unnest(
        from_json($1, '[{"doubt_no": "int", "kind": "text", "at_stake": "decimal(28, 2)", "owners": "int[]"}]'),
        recursive := true
    )

),

given_verdicts as (

    select doubt_no, count(distinct (level, subject_no, test)) as verdicts
    from (select doubt_no, unnest(owners) as counterparty_no from given)
    join fct_memberships using (counterparty_no)
    join verdicts using (level, subject_no)
    group by all

),

given_items as (

    select
        doubt_no,
        kind,
        if(owners is null, (select count(*) from verdicts where is_near), coalesce(verdicts, 0)) as verdicts,
        at_stake
    from given
    left join given_verdicts using (doubt_no)

),

items as (

    from row_items
    union all by name
    from name_items
    union all by name
    from given_items

)
