-- One row per raw row, with all that it says by itself: its value, the reasons to reject it, its flags.
{{ config(materialized='view') }}

{% set reasons = {
    'missing_counterparty': 'counterparty_no is null',
    'unreadable_amount': 'amount is null or (has_rate and value is null)',
    'missing_currency': 'currency is null',
    'unknown_currency': 'is_currency_unknown',
    'currency_conflict': 'is_currency_contradicted and not policy.trusts_currency_column',
    'invalid_date': 'as_of is null',
    'future_date': 'as_of > delivery_date',
    'no_rate': 'currency is not null and not is_currency_unknown and not has_rate',
    'malformed_line': 'is_malformed',
    'likely_total': "coalesce(total_doubt = 'likely', false)",
    'own_rule': 'is_rule_rejected is true',
    'excluded': 'is_excluded',
} %}
{% set flags = {
    'name_spacing': 'has_stray_spaces',
    'name_spelling': 'is_name_respelled',
    'unresolved_name': 'is_unresolved',
    'amount_format': 'is_amount_respelled',
    'negative_amount': 'amount < 0 and netting_set is null',
    'currency_format': 'is_currency_respelled',
    'currency_inferred': 'is_currency_inferred',
    'currency_doubtful': 'is_currency_contradicted and policy.trusts_currency_column',
    'date_format': 'is_date_respelled',
    'date_imprecise': 'is_date_imprecise',
    'unreadable_field': "unreadable_fields != ''",
    'id_missing': 'has_id_column and exposure_id is null',
} %}
with

parsed as (

    select * from {{ ref('int_rows_checked') }}

),

policy as (

    select * from {{ ref('stg_policy') }}

),

valued as (

    select
        *,
        rate is not null and reporting_rate is not null as has_rate,
        {{ converted('amount', 'rate', 'reporting_rate') }} as value
    from parsed

)

select
    valued.*,
    {{ rare_names_where(reasons) }} as rejections,
    {{ names_where(dict(flags, possible_total='total_doubt is not null', rule_flagged='is_rule_flagged')) }} as own_flags,
    {{ penalty_of(flags) }} as own_penalty,
    valued.is_exempt_unreadable
    {% for field in mitigation_fields() -%}
    or (valued.has_{{ field }} and coalesce(valued.{{ field }} < 0, true))
    {% endfor -%}
    or coalesce(valued.guaranteed > 0 and valued.guarantor_no is null, false) as is_mitigation_ignored
from valued
cross join policy
