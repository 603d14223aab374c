-- One row per reading of a row that is weighed alone: where its exposure value goes.
-- Provision, then collateral, then the guarantee; surplus cover reaches no other row (CRR 389, 401(1), 403(1)(a)).
-- Each `full_` column is the same step with the undrawn amount added, which differs while `undrawn` is not stated.
{{ config(materialized='view') }}
{% set cover = ['undrawn', 'provision', 'collateral', 'guaranteed'] %}
{% set carried = 'book_date, source, part_no, line, counterparty_no, guarantor_no, collateral_issuer_no, collateral_type, '
    ~ 'is_exempt, is_mitigation_ignored, low, high' %}
{% set steps = {'': 'stated_undrawn', 'full_': 'full_undrawn'} %}
with

netted as (

    select * from {{ ref('step_netted_rows') }}

),

books as (

    select * from {{ ref('stg_books') }}

),

readings as (

    {% for rate, is_value, condition in [
        ('coalesce(rate, other_rate)', "status = 'kept'", 'true'),
        ('other_rate', 'false', 'rate is not null and other_rate is not null'),
    ] -%}
    select
        *,
        reasons = 'conflicting_version' or (status = 'duplicate' and has_legs is true) as is_rival,
        {{ rate }} as reading_rate,
        {{ is_value }} as is_value
    from {{ ref('step_unsettled_rows') }}
    where
        {{ condition }}
        and {{ is_weighed_alone() }}
        and not is_excluded
        and (status != 'duplicate' or reasons = 'conflicting_version' or has_legs or high is distinct from 0)
    {{ 'union all' if not loop.last }}
    {% endfor %}

),

valued as (

    select
        {{ carried }},
        case when is_rival then winner_part_no else part_no end as deal_part_no,
        case when is_rival then winner_line else line end as deal_line,
        is_value,
        -- A negative or unreadable cell counts as 0.
        greatest({{ converted('amount', 'reading_rate', 'reporting_rate') }}, 0) as gross,
        {% for field in cover -%}
        greatest({{ converted(field ~ '_amount', 'reading_rate', 'reporting_rate') }}, 0) as {{ field }}_value,
        {% endfor -%}
        {{ is_undrawn_unreadable() }} as is_undrawn_unreadable,
        is_rival or has_legs is true or flags like '%has_conflict%' or (rate is not null and other_rate is not null)
            as has_rivals,
        not is_rival and (status != 'kept' or flags like '%possible_duplicate%' or (value > 0 and low <= 0))
            as may_be_nothing
    from readings

    union all

    -- A settled row has one reading, which is converted already.
    select
        {{ carried }},
        part_no as deal_part_no,
        line as deal_line,
        true as is_value,
        value as gross,
        {% for field in cover -%}
        greatest({{ field }}, 0) as {{ field }}_value,
        {% endfor -%}
        false as is_undrawn_unreadable,
        false as has_rivals,
        false as may_be_nothing
    from {{ ref('fct_rows') }}
    where is_settled and {{ has_cover() }}

),

drawn as (

    select
        valued.*,
        coalesce(netted.netted_value, valued.gross) as drawn_value,
        coalesce(netted.above, case when not valued.has_rivals then valued.high - valued.gross end, 0) as above,
        coalesce(netted.below, case when not valued.has_rivals then valued.gross - greatest(valued.low, 0) end, 0) as below,
        case when books.undrawn_rule in ('count', 'drawn_only') then valued.undrawn_value else 0 end as stated_undrawn,
        case when books.undrawn_rule = 'in_amount' then 0 else valued.undrawn_value end as full_undrawn,
        valued.is_undrawn_unreadable and coalesce(books.undrawn_rule, '') != 'in_amount' as is_undrawn_unbounded,
        {{ usable_collateral('valued.collateral_value') }} as usable_collateral,
        case when valued.guarantor_no is null then 0 else valued.guaranteed_value end as usable_guarantee,
        books.is_protection_stated
    from valued
    inner join books on valued.book_date = books.book_date
    left join netted
        on
            valued.book_date = netted.book_date
            and valued.source = netted.source
            and valued.part_no = netted.part_no
            and valued.line = netted.line
            and valued.is_value

),

provisioned as (

    select
        *,
        {% for prefix, undrawn in steps.items() -%}
        greatest(drawn_value + {{ undrawn }} - provision_value, 0) as {{ prefix }}exposure_value{{ ',' if not loop.last }}
        {% endfor %}
    from drawn

)

select
    book_date,
    source,
    deal_part_no,
    deal_line,
    counterparty_no,
    case when usable_guarantee > 0 then guarantor_no end as guarantor_no,
    case when usable_collateral > 0 and coalesce(collateral_type, '') != 'property' then collateral_issuer_no end
        as issuer_no,
    coalesce(collateral_type = 'property', false) as is_property,
    is_exempt,
    is_value,
    has_rivals,
    is_mitigation_ignored,
    is_protection_stated,
    may_be_nothing,
    high is null as is_unbounded,
    is_undrawn_unbounded,
    high as row_high,
    gross,
    drawn_value,
    undrawn_value,
    stated_undrawn,
    usable_guarantee,
    {% for prefix in steps -%}
    {{ prefix }}exposure_value,
    least(usable_collateral, {{ prefix }}exposure_value) as {{ prefix }}secured_value,
    least(usable_guarantee, greatest({{ prefix }}exposure_value - usable_collateral, 0)) as {{ prefix }}moved_value,
    {% endfor -%}
    -- How far the row's range reaches on either side of this reading.
    above,
    below + case when may_be_nothing then stated_undrawn else 0 end as below
from provisioned
