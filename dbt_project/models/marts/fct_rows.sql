-- One row per raw row: how it ended, and the least and the most that it can add to a total.
{{ config(pre_hook="{{ contract_gains(optional_fields() | map(attribute='column') | list) }}") }}

{#- Null for a row that no other file holds. #}
{% set is_repeat = 'coalesce(shared.is_repeat or resaved.is_repeat, shared.is_repeat, resaved.is_repeat)' %}
{% set is_possible_duplicate =
    '(duplicates.is_possible_duplicate or (not ' ~ is_repeat ~ ' and duplicates.duplicate_reason is null))' %}
{% set flags = {'possible_duplicate': is_possible_duplicate, 'has_conflict': 'duplicates.has_conflict'} %}
with

judged as (

    select * from {{ ref('int_rows_judged') }}

),

duplicates as (

    select * from {{ ref('int_duplicates') }}

),

shared as (

    select * from {{ ref('int_shared_deals') }}

),

resaved as (

    select * from {{ ref('int_shared_rows') }}

),

lapses as (

    select * from {{ ref('int_lapses') }}

),

dearest_rates as (

    select * from {{ ref('int_dearest_rates') }}

),

policy as (

    select * from {{ ref('stg_policy') }}

),

fated as (

    select
        judged.*,
        case when {{ is_repeat }} then 'repeated_deal' else duplicates.duplicate_reason end as duplicate_reason,
        case when {{ is_repeat }} is not true then duplicates.winner_part_no end as winner_part_no,
        case when {{ is_repeat }} is not true then duplicates.winner_line end as winner_line,
        {{ is_possible_duplicate }} as is_possible_duplicate,
        coalesce(shared.other_source, resaved.other_source) as shared_with,
        coalesce(duplicates.has_legs and {{ is_repeat }} is not true, false) as has_legs,
        lapses.line is not null and not judged.is_excluded as is_lapsed,
        lapses.amount as lapsed_amount,
        lapses.rate as lapsed_rate,
        lapses.may_be_absent,
        lapses.is_unbounded as is_lapse_unbounded,
        lapses.unsure_fields as lapsed_fields,
        duplicates.has_rejected_version,
        duplicates.is_owner_disputed,
        coalesce(duplicates.has_conflict, false) as has_conflict,
        case when duplicates.has_conflict then duplicates.disputed_fields end as disputed_fields,
        case when duplicates.has_conflict then duplicates.versions_low end as versions_low,
        case when duplicates.has_conflict then duplicates.versions_high end as versions_high,
        judged.rejections = '' and duplicates.duplicate_reason is null and {{ is_repeat }} is not true as is_kept,
        judged.currency is null or judged.is_currency_contradicted as is_currency_unsure,
        case when judged.currency is null then dearest_rates.rate else judged.rival_rate end as other_rate,
        coalesce(judged.reporting_rate, dearest_rates.reporting_rate) as target_rate,
        case
            when {{ is_possible_duplicate }} or duplicates.has_conflict
                then concat_ws(',', nullif(judged.own_flags, ''), {{ names_where(flags) }})
            else judged.own_flags
        end as flags,
        judged.own_penalty + {{ penalty_of(flags) }} as penalty
    from judged
    cross join policy
    left join duplicates
        on
            judged.feed_no = duplicates.feed_no
            and judged.part_no = duplicates.part_no
            -- A null key is not looked up.
            and (case when judged.is_suspect then judged.line end) = duplicates.line
    left join shared
        on
            judged.book_date = shared.book_date
            and judged.source = shared.source
            and (case when judged.is_suspect and judged.rejections = '' then judged.counterparty_no end)
            = shared.counterparty_no
            and judged.exposure_id = shared.exposure_id
    left join resaved on judged.feed_no = resaved.feed_no and judged.part_no = resaved.part_no and judged.line = resaved.line
    left join lapses on judged.feed_no = lapses.feed_no and judged.part_no = lapses.part_no and judged.line = lapses.line
    left join dearest_rates on judged.feed_no = dearest_rates.feed_no

),

read_both_ways as (

    select
        *,
        case when other_rate is not null then {{ converted('amount', 'other_rate', 'target_rate') }} end as other_value,
        case
            when is_lapsed
                then {{ converted(
                    'coalesce(lapsed_amount, amount)', 'coalesce(lapsed_rate, rate, other_rate)', 'target_rate'
                ) }}
        end as lapsed_value,
        -- A duplicate speaks through the row that won, unless it names someone else or a correction to it has lapsed.
        not is_excluded and (
            duplicate_reason is null
            or ((has_legs or duplicate_reason = 'conflicting_version') and is_owner_disputed)
            or (is_lapsed and duplicate_reason != 'repeated_deal')
        ) as is_counted,
        -- Null, not 0, where the row surely counts: least and greatest pass over nulls.
        case
            when amount < 0 and netting_set is null then 0
            when not is_kept or is_possible_duplicate or has_rejected_version or is_owner_disputed then 0
            when total_doubt is not null or is_rule_flagged then 0
            when is_name_disputed or may_be_absent then 0
        end as zero_reading
    from fated

),

bounded as (

    select
        *,
        is_malformed
        or is_lapse_unbounded is true
        or (value is null and currency is not null)
        or (other_value is null and is_currency_unsure) as is_unbounded
    from read_both_ways

)

select
    book_date,
    source,
    part_no,
    line,
    case when is_kept then 'kept' when duplicate_reason is null then 'rejected' else 'duplicate' end as status,
    coalesce(duplicate_reason, rejections) as reasons,
    flags,
    cast(greatest(1 - penalty, 0) as decimal(5, 4)) as score,
    exposure_id,
    counterparty_no,
    group_no,
    amount,
    currency,
    as_of,
    product,
    country,
    sector,
    {% for field in optional_fields() -%}
    {% if field.type == 'money' -%}
    {{ field.column }} as {{ field.column }}_amount,
    cast({{ converted(field.column, 'rate', 'reporting_rate') if field.in_rows else 'null' }} as decimal(18, 2))
        as {{ field.column }},
    {% else -%}
    {{ field.column }},
    {% endif -%}
    {% endfor -%}
    guarantor_no,
    collateral_issuer_no,
    is_exempt,
    cast(rate as decimal(16, 9)) as rate,
    cast(other_rate as decimal(16, 9)) as other_rate,
    cast(target_rate as decimal(16, 9)) as reporting_rate,
    value,
    cast(case
        when not is_counted or is_malformed then 0
        else least(value, other_value, lapsed_value, versions_low, zero_reading)
    end as decimal(18, 2)) as low,
    cast(case
        when not is_counted then 0
        when not is_unbounded then greatest(value, other_value, lapsed_value, versions_high, zero_reading)
    end as decimal(18, 2)) as high,
    case
        when is_malformed then '{{ (['currency', 'product', 'country', 'sector'] + field_columns()) | join(',') }}'
        when is_currency_unsure or is_currency_unknown
            then concat_ws(',', 'currency', nullif(disputed_fields, ''), lapsed_fields)
        when is_lapsed then nullif(concat_ws(',', nullif(disputed_fields, ''), lapsed_fields), '')
        else nullif(disputed_fields, '')
    end as unsure_fields,
    nullif(unreadable_fields, '') as unreadable_fields,
    nullif(unmapped_fields, '') as unmapped_fields,
    winner_part_no,
    winner_line,
    has_legs,
    shared_with,
    is_lapsed,
    is_corrected,
    is_excluded,
    is_mitigation_ignored,
    case when not is_counted then 'none' when zero_reading is null then 'sure' else 'possible' end as presence,
    coalesce(
        is_counted and zero_reading is null and value >= 0 and not (is_unbounded or has_conflict or has_legs or is_lapsed)
        and not (is_currency_unsure or is_currency_unknown) and coalesce(unreadable_fields, '') = '',
        false
    ) as is_settled
from bounded
