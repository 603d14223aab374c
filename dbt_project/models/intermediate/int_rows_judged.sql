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
{% set every_flag = dict(flags, possible_total='total_doubt is not null', rule_flagged='is_rule_flagged') %}
{% set in_set, priced = {}, {} %}
{% for name in every_flag %}{% do in_set.update({name: '(sets.bits & ' ~ 2 ** loop.index0 ~ ') > 0'}) %}{% endfor %}
{% for name in flags %}{% do priced.update({name: in_set[name]}) %}{% endfor %}
with

parsed as (

    select * from {{ ref('int_rows_checked') }}

),

policy as (

    select * from {{ ref('stg_policy') }}

),

-- Looking a row's flags up is three times quicker than naming and pricing them on each row.
flag_sets as (

    select
        cast(sets.bits as int) as bits,
        {{ names_where(in_set) }} as flags,
        {{ penalty_of(priced) }} as penalty
    from range({{ 2 ** every_flag | length }}) as sets (bits)
    cross join policy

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
    flag_sets.flags as own_flags,
    flag_sets.penalty as own_penalty,
    valued.is_exempt_unreadable
    {% for field in mitigation_fields() -%}
    or (valued.has_{{ field }} and coalesce(valued.{{ field }} < 0, true))
    {% endfor -%}
    or coalesce(valued.guaranteed > 0 and valued.guarantor_no is null, false) as is_mitigation_ignored
from valued
cross join policy
left join flag_sets
    on flag_sets.bits = (
        {% for holds in every_flag.values() -%}
        case when {{ holds }} then {{ 2 ** loop.index0 }} else 0 end{{ ' +' if not loop.last }}
        {% endfor %}
    )
