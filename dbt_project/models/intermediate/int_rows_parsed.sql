-- One row per raw row, with its names, money, currency and date read. Nothing is judged yet.
{{ config(materialized='view') }}
{% set has_issuers = 'collateral_issuer' in field_columns() %}
with

exposures as (

    select * from {{ ref('stg_exposures') }}

),

parts as (

    select * from {{ ref('stg_parts') }}

),

suspects as (

    select * from {{ ref('int_suspect_cells') }}

),

names as (

    select * from {{ ref('int_names') }}

),

amounts as (

    select * from {{ ref('int_amounts') }}

),

currencies as (

    select * from {{ ref('int_currencies') }}

),

dates as (

    select * from {{ ref('int_dates') }}

),

-- Suspects come apart, so that a model that wants only them reads no other row.
cells as (

    select
        exposures.*,
        {{ trimmed('exposures.exposure_id') }} as deal_id,
        false as may_be_duplicate,
        false as is_suspect
    from exposures
    where not exists (
        select 1 from suspects
        where
            exposures.feed_no = suspects.feed_no
            and exposures.part_no = suspects.part_no
            and exposures.line = suspects.line
    )

    union all

    select
        *,
        true as is_suspect
    from suspects

),

placed as (

    select
        cells.*,
        parts.book_date,
        parts.source,
        parts.delivery_date,
        parts.scale,
        parts.has_id_column,
        parts.duplicate_key
    from cells
    inner join parts on cells.feed_no = parts.feed_no and cells.part_no = parts.part_no

)

select
    placed.book_date,
    placed.source,
    placed.feed_no,
    placed.part_no,
    placed.line,
    placed.delivery_date,
    placed.deal_id as exposure_id,
    names.counterparty_no,
    names.group_no,
    guarantors.counterparty_no as guarantor_no,
    {{ 'issuers.counterparty_no' if has_issuers else 'cast(null as int)' }} as collateral_issuer_no,
    {% for field in ['amount'] + field_columns('money') -%}
    case
        {% if field == 'amount' -%}
        when currencies.has_stray_word then null
        {% else -%}
        -- Other money is in its row's currency, so it may name no other.
        when
            unusual_{{ field }}.symbol_code != currencies.currency
            and not {{ symbol_fits('unusual_' ~ field ~ '.symbol', 'currencies.currency') }}
            then null
        {% endif -%}
        when placed.{{ field }} is null then null
        when placed.corrected_{{ field }} is not null then placed.corrected_{{ field }}
        when unusual_{{ field }}.typed_amount is not null then unusual_{{ field }}.amount
        -- Whatever int_amounts lacks has a quick shape.
        when placed.scale = 1 then {{ quick_value('placed.' ~ field) }}
        else try_cast(cast({{ quick_value('placed.' ~ field) }} as decimal(20, 6)) * placed.scale as decimal(21, 6))
    end as {{ field }},
    {% endfor -%}
    currencies.currency,
    currencies.rate,
    currencies.reporting_rate,
    currencies.rival_rate,
    dates.as_of,
    {% for field in fields() if field.is_landed and field.type not in ('money', 'text') -%}
    placed.{{ field.column }} as typed_{{ field.column }},
    {% endfor -%}
    {% for field in fields('money') -%}
    {% if field.in_rows -%}
    placed.{{ field.column }} is not null and unusual_{{ field.column }}.says_nothing is not true as has_{{ field.column }},
    {% else -%}
    cast(null as decimal(21, 6)) as {{ field.column }},
    false as has_{{ field.column }},
    {% endif -%}
    {% endfor -%}
    placed.is_malformed,
    placed.is_excluded,
    placed.total_doubt,
    placed.is_corrected,
    placed.has_id_column,
    names.has_stray_spaces,
    names.is_respelled as is_name_respelled,
    names.is_unresolved,
    names.is_disputed as is_name_disputed,
    not {{ matches('placed.amount', '[0-9]+') }} as is_amount_respelled,
    currencies.is_currency_unknown,
    currencies.is_currency_contradicted,
    currencies.is_currency_inferred,
    currencies.is_currency_respelled,
    dates.is_date_imprecise,
    dates.is_date_respelled,
    placed.is_suspect,
    placed.may_be_duplicate,
    placed.duplicate_key,
    placed.other,
    {{ joined(prefixed('placed', exposure_fields() + ['other'])) }} as cells
from placed
left join names
    on
        placed.book_date = names.book_date
        and placed.counterparty is not distinct from names.counterparty
        and placed.lei is not distinct from names.lei
        and placed.counterparty_id is not distinct from names.counterparty_id
        and (case when placed.counterparty_id is not null then placed.source end) is not distinct from names.source
{% for alias, cell in [('guarantors', 'guarantor')] + ([('issuers', 'collateral_issuer')] if has_issuers else []) -%}
left join names as {{ alias }}
    on
        placed.book_date = {{ alias }}.book_date
        and placed.{{ cell }} = {{ alias }}.counterparty
        and {{ alias }}.lei is null
        and {{ alias }}.counterparty_id is null
{% endfor -%}
{% for field in ['amount'] + field_columns('money') -%}
left join amounts as unusual_{{ field }}
    on
        placed.feed_no = unusual_{{ field }}.feed_no
        and placed.part_no = unusual_{{ field }}.part_no
        and placed.{{ 'amount_as_typed' if field == 'amount' else field }} = unusual_{{ field }}.typed_amount
{% endfor -%}
left join currencies
    on
        placed.feed_no = currencies.feed_no
        and placed.part_no = currencies.part_no
        and placed.currency is not distinct from currencies.typed_currency
        and (case when placed.is_symbol_heard then unusual_amount.symbol end) is not distinct from currencies.symbol
left join dates
    on
        placed.feed_no = dates.feed_no
        and placed.part_no = dates.part_no
        and placed.as_of is not distinct from dates.typed_as_of
