-- One row per subject with a member in a crowd of namesakes: what the rest of that crowd may add to its range.
-- A crowd's bearers are linked to the one that stands for it and not to each other, so it is added up once.
{% set sums = {
    'low': 'totals.low_if_out', 'high': 'totals.high_if_out', 'floor_high': 'floors.high',
    'undrawn_high': 'shares.own_undrawn_high', 'exposure_high': 'shares.exposure_high', 'net_high': 'shares.net_high',
    'non_bank_high': 'shares.non_bank_high', 'undrawn_at_stake': 'shares.undrawn_at_stake',
    'protection_at_stake': 'greatest(shares.protection_at_stake, shares.non_bank_high - shares.net_high)',
} %}
{% set flags = {
    'is_unbounded': 'totals.is_unbounded', 'is_undrawn_unbounded': 'shares.is_undrawn_unbounded',
    'is_exposure_unbounded': 'shares.is_exposure_unbounded', 'is_net_unbounded': 'shares.is_net_unbounded',
} %}
with

members as (

    select * from {{ ref('fct_memberships') }}

),

floors as (

    select
        book_date,
        counterparty_no,
        sum(floor_high) as high
    from {{ ref('step_netted_rows') }}
    group by book_date, counterparty_no

),

bearers as (

    select
        members.book_date,
        members.subject_no as head_no,
        members.counterparty_no,
        {% for name, column in dict(sums, **flags).items() -%}
        coalesce({{ column }}, {{ 'false' if name in flags else '0' }}) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from members
    inner join {{ ref('dim_counterparties') }} as heads
        on members.book_date = heads.book_date and members.subject_no = heads.counterparty_no
    {% for name, model in {
        'totals': ref('step_counterparty_totals'), 'floors': 'floors', 'shares': ref('fct_crr_counterparties'),
    }.items() -%}
    left join {{ model }} as {{ name }}
        on members.book_date = {{ name }}.book_date and members.counterparty_no = {{ name }}.counterparty_no
    {% endfor -%}
    where members.level = 'counterparty' and not members.is_certain and heads.doubt = 'crowd'

),

crowds as (

    select
        book_date,
        head_no,
        {% for name in dict(sums, **flags) -%}
        {{ 'bool_or' if name in flags else 'sum' }}({{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from bearers
    group by book_date, head_no

),

counted_already as (

    select
        members.book_date,
        members.level,
        members.subject_no,
        bearers.head_no,
        {% for name in sums -%}
        sum(bearers.{{ name }}) as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from members
    inner join bearers on members.book_date = bearers.book_date and members.counterparty_no = bearers.counterparty_no
    group by members.book_date, members.level, members.subject_no, bearers.head_no

)

select
    members.book_date,
    members.level,
    members.subject_no,
    {% for name in sums -%}
    sum(crowds.{{ name }} - coalesce(counted_already.{{ name }}, 0)) as {{ name }},
    {% endfor -%}
    {% for name in flags -%}
    bool_or(crowds.{{ name }}) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from members
inner join crowds on members.book_date = crowds.book_date and members.counterparty_no = crowds.head_no
left join counted_already
    on
        members.book_date = counted_already.book_date
        and members.level = counted_already.level
        and members.subject_no = counted_already.subject_no
        and crowds.head_no = counted_already.head_no
where not members.is_certain
group by members.book_date, members.level, members.subject_no
