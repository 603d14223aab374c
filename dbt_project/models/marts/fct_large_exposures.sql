-- One row per group, large or not: its exposure before and after mitigation, against the limit of CRR 395(1).
{% set sure_sums = crr_steps() | reject('eq', 'moved_in_group') | list + ['exposure_low', 'net_low'] %}
{% set causes = legal_causes().split() %}
with

members as (

    select * from {{ ref('fct_memberships') }}
    where level = 'group'

),

parties as (

    select * from {{ ref('step_crr_parties') }}

),

bearers as (

    select * from {{ ref('fct_crr_counterparties') }}

),

crowds as (

    select * from {{ ref('step_crowds') }}
    where level = 'group'

),

books as (

    select
        limits.*,
        rates.rate * 150000000 as euro_150m,
        rates.rate * 300000000 as euro_300m,
        unplaced.nameless_net_high + unplaced.missing as unplaced_net,
        unplaced.nameless_undrawn_at_stake,
        unplaced.nameless_protection_at_stake,
        unplaced.missing
    from {{ ref('stg_books') }} as limits
    cross join {{ ref('stg_policy') }} as policy
    inner join {{ ref('stg_rates') }} as rates
        on limits.book_date = rates.delivery_date and policy.reporting_currency = rates.currency
    inner join {{ ref('step_unplaced') }} as unplaced on limits.book_date = unplaced.book_date
    where limits.tier1 is not null

),

grouped as (

    select
        members.book_date,
        members.subject_no as group_no,
        {% for column in sure_sums -%}
        {{ sum_certain('bearers.' ~ column) }} as {{ column }},
        {% endfor -%}
        {% for column in ['exposure', 'net'] -%}
        case
            when not bool_or(bearers.is_{{ column }}_unbounded or crowds.is_{{ column }}_unbounded is true)
                then sum(bearers.{{ column }}_high) + {{ of_crowd(column ~ '_high') }}
        end as {{ column }}_high,
        {% endfor -%}
        {{ sum_certain('case when not parties.is_institution then bearers.net end') }} as non_bank_net,
        {{ sum_certain('case when not parties.is_institution then bearers.net_low end') }} as non_bank_low,
        sum(bearers.non_bank_high) + {{ of_crowd('non_bank_high') }} as non_bank_high,
        sum(bearers.undrawn_at_stake) + {{ of_crowd('undrawn_at_stake') }} as unstated_undrawn,
        sum(greatest(bearers.protection_at_stake, bearers.non_bank_high - bearers.net_high))
        + {{ of_crowd('protection_at_stake') }} as unstated_protection,
        {% for name, holds in {
            'institution': 'parties.is_institution',
            'sure_institution': 'parties.is_sure_institution',
            'non_bank': 'not parties.is_sure_institution',
            'foreign_bank': 'parties.is_institution and not parties.is_sure_institution and parties.has_country',
            'stateless_bank': 'parties.is_institution and not parties.has_country',
            'gsii': 'parties.is_gsii',
        }.items() -%}
        bool_or(members.is_certain and {{ holds }}) as has_{{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from members
    inner join parties on members.book_date = parties.book_date and members.counterparty_no = parties.counterparty_no
    inner join bearers on members.book_date = bearers.book_date and members.counterparty_no = bearers.counterparty_no
    left join crowds on members.book_date = crowds.book_date and members.subject_no = crowds.subject_no
    group by members.book_date, members.subject_no

),

limited as (

    select
        grouped.*,
        books.tier1,
        books.euro_300m,
        books.institution is not null as is_institution_stated,
        books.unplaced_net,
        books.missing,
        {% for rule, limit in crr_limits().items() -%}
        cast({{ limit }} as decimal(28, 4)) as {{ rule }}_limit,
        {% endfor -%}
        grouped.unstated_undrawn + books.nameless_undrawn_at_stake as undrawn_at_stake,
        grouped.unstated_protection + books.nameless_protection_at_stake as protection_at_stake,
        {{ crr_limit_rule('has_institution', 'non_bank_net') }} as limit_rule,
        {{ crr_limit('has_institution', 'non_bank_net') }} as limit_amount,
        {{ crr_limit('has_institution', 'non_bank_low') }} as limit_at_low,
        {{ crr_limit('false', '0') }} as limit_of_others,
        {{ crr_limit(
            'has_sure_institution and institution is not null',
            'non_bank_high + case when has_non_bank then unplaced_net else 0 end',
        ) }} as limit_at_high
    from grouped
    inner join books on grouped.book_date = books.book_date

),

roomed as (

    select
        *,
        cast(limit_amount - net as decimal(28, 4)) as room,
        cast(limit_at_high - net_high - unplaced_net as decimal(28, 4)) as room_low,
        cast(limit_at_low - net_low as decimal(28, 4)) as room_high,
        {% for cause, is_open in {
            'institution': 'not is_institution_stated',
            'equivalent_countries': 'has_foreign_bank',
            'bank_country': 'has_stateless_bank',
        }.items() -%}
        case when {{ is_open }} then limit_at_low - limit_of_others else 0 end as {{ cause }}_at_stake,
        {% endfor -%}
        coalesce(missing, tier1) as ledger_break_at_stake
    from limited

)

select
    book_date,
    group_no,
    {% for column in sure_sums + ['exposure_high', 'net_high', 'non_bank_net'] -%}
    {{ money(column) }} as {{ column }},
    {% endfor -%}
    general_limit,
    institution_limit,
    gsii_limit,
    limit_rule,
    limit_amount,
    {{ verdict('room_low', 'room_high') }} as status,
    {{ settled_by('room_low', 'room_high', causes) }} as settled_by,
    {% for cause in causes -%}
    {{ money(cause ~ '_at_stake') }} as {{ cause }}_at_stake,
    {% endfor -%}
    {% for end, non_banks in {
        '': 'non_bank_net', '_low': 'non_bank_high - unplaced_net', '_high': 'non_bank_low',
    }.items() -%}
    room{{ end }},
    -- A deal with a non-bank can also cost the group its higher limit.
    cast(case when room{{ end }} is not null then least(room{{ end }}, tier1 * 0.25 - {{ non_banks }}) end as decimal(28, 4))
        as non_bank_room{{ end }},
    {% endfor -%}
    exposure >= tier1 * 0.1 as is_large,
    exposure < tier1 * 0.1 and coalesce(exposure_high >= tier1 * 0.1, true) as may_be_large,
    exposure < tier1 * 0.1 and exposure >= euro_300m as is_reportable
from roomed
