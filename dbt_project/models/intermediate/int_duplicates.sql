-- One row per row that shares its duplicate key with another, or that may repeat one with no key or under a like name.
{% set key_fields = {
    'exposure_id': 'exposure_id', 'counterparty': 'counterparty_no', 'amount': 'amount', 'currency': 'currency',
    'as_of': 'as_of', 'product': 'product', 'country': 'country', 'sector': 'sector',
} %}
{% set amounts = ['amount'] + field_columns('money') %}
{% set traits = ['exposure_id', 'counterparty_no', 'currency', 'product', 'country', 'sector', 'guarantor_no', 'is_exempt']
    + (field_columns() | reject('in', amounts) | list) %}
{% set compared = ['counterparty_no', 'currency', 'product', 'country', 'sector'] + field_columns() %}
with

decisions as (

    select * from {{ ref('stg_deal_decisions') }}
    where other_source is null

),

ruled as (

    select
        judged.*,
        coalesce(on_deal.ruling, on_source.ruling, '') as ruling,
        on_twins.ruling is not null as are_twins_distinct
    from {{ ref('int_suspect_rows') }} as judged
    {% for alias, condition in {
        'on_deal': 'deal = judged.exposure_id',
        'on_source': "deal is null and on_source.ruling != 'distinct'",
        'on_twins': "ruling = 'distinct'",
    }.items() -%}
    left join decisions as {{ alias }}
        on judged.book_date = {{ alias }}.book_date and judged.source = {{ alias }}.source and {{ alias }}.{{ condition }}
    {% endfor -%}
    where judged.may_be_duplicate and not judged.is_excluded

),

-- Rows under one key that differ in anything but their amounts and date may be legs or tranches of one deal.
described as (

    select
        *,
        case when ruling = 'versions' then '' else {{ joined(traits + [value_key('other')]) }} end as leg
    from ruled

),

suspects as (

    select
        *,
        rejections != '' as is_rejected,
        -- `||` gives null as soon as one field of the key is blank.
        {% for name, column in key_fields.items() -%}
        case when array_contains(duplicate_key, '{{ name }}') then cast({{ column }} as string) || chr(31) else '' end
        ||
        {% endfor -%}
        case when ruling = 'legs' then leg else '' end as row_key,
        {{ joined(traits + amounts + ['leg']) }} as row_version,
        {{ converted('amount', 'rival_rate', 'reporting_rate') }} as rival_value
    from described

),

ranked as (

    select
        book_date,
        feed_no,
        part_no,
        line,
        exposure_id,
        as_of,
        value,
        rival_value,
        is_rejected,
        are_twins_distinct,
        leg,
        row_version,
        {% for column in compared -%}
        {{ column }},
        {% endfor -%}
        row_key is not null as has_key,
        {% for column in ['part_no', 'line', 'as_of', 'row_version'] -%}
        first_value({{ column }}) over by_merit as winner_{{ column }},
        {% endfor -%}
        count(*) over by_merit as namesakes,
        bool_or(is_rejected) over by_merit as has_rejected_namesake,
        min(cast(part_no as bigint) * 4294967296 + line) over by_merit
        < cast(part_no as bigint) * 4294967296 + line as has_earlier_namesake
    from suspects
    window
        by_merit as (
            partition by feed_no, coalesce(row_key, cells)
            -- File and line settle every tie, so each build keeps the same version.
            order by is_rejected asc, as_of desc, least(own_penalty, 1) asc, part_no desc, line desc
            rows between unbounded preceding and unbounded following
        )

),

-- One id under two names that may be one counterparty's. The lesser row surely counts, whoever is right.
lookalikes as (

    select distinct
        ours.feed_no,
        {% for column in ['part_no', 'line'] -%}
        case
            when ours.value > theirs.value or (ours.value = theirs.value and ours.counterparty_no > theirs.counterparty_no)
                then ours.{{ column }}
            else theirs.{{ column }}
        end as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from ranked as ours
    inner join {{ ref('stg_candidates') }} as candidates
        on ours.book_date = candidates.book_date and ours.counterparty_no = candidates.counterparty_no
    inner join ranked as theirs
        on
            ours.feed_no = theirs.feed_no
            and ours.exposure_id = theirs.exposure_id
            and candidates.candidate_no = theirs.counterparty_no
    where
        {% for side in ['ours', 'theirs'] -%}
        {{ 'and' if not loop.first }} not {{ side }}.is_rejected
        and {{ side }}.part_no = {{ side }}.winner_part_no and {{ side }}.line = {{ side }}.winner_line
        {% endfor %}

),

marked as (

    select
        ranked.*,
        lookalikes.line is not null as is_lookalike
    from ranked
    left join lookalikes
        on ranked.feed_no = lookalikes.feed_no and ranked.part_no = lookalikes.part_no and ranked.line = lookalikes.line

),

fated as (

    select
        *,
        case
            when not has_key or (part_no = winner_part_no and line = winner_line) then null
            when as_of < winner_as_of then 'superseded'
            when row_version = winner_row_version then 'exact_copy'
            else 'conflicting_version'
        end as duplicate_reason,
        as_of = max(as_of) over (partition by feed_no, winner_part_no, winner_line, leg) as is_latest_of_leg
    from marked
    where (namesakes > 1 or is_lookalike) and not is_rejected

),

-- The distinct versions of each leg on its latest day.
versions as (

    select
        feed_no,
        winner_part_no,
        winner_line,
        leg,
        as_of = winner_as_of as is_latest,
        {% for column in compared -%}
        coalesce(cast({{ column }} as string), '') as {{ column }},
        {% endfor -%}
        min(least(value, rival_value)) as low,
        max(greatest(value, rival_value)) as high
    from fated
    where has_key and is_latest_of_leg
    group by feed_no, winner_part_no, winner_line, leg, as_of = winner_as_of, row_version, {{ compared | join(', ') }}

),

conflicts as (

    select
        feed_no,
        winner_part_no,
        winner_line,
        {% for column in compared -%}
        min({{ column }}) != max({{ column }}) as differs_in_{{ column }},
        {% endfor -%}
        min(leg) != max(leg) as has_legs,
        min(case when is_latest then low end) as least_version,
        max(case when is_latest then high end) as greatest_version,
        sum(low) as least_sum,
        sum(high) as greatest_sum
    from versions
    group by feed_no, winner_part_no, winner_line
    having count(*) > 1

)

select
    fated.feed_no,
    fated.part_no,
    fated.line,
    fated.duplicate_reason,
    case when fated.duplicate_reason is not null then fated.winner_part_no end as winner_part_no,
    case when fated.duplicate_reason is not null then fated.winner_line end as winner_line,
    (not fated.has_key and fated.has_earlier_namesake and not fated.are_twins_distinct) or fated.is_lookalike
        as is_possible_duplicate,
    fated.has_key and fated.has_rejected_namesake as has_rejected_version,
    conflicts.feed_no is not null and fated.duplicate_reason is null as has_conflict,
    coalesce(conflicts.has_legs, false) and fated.is_latest_of_leg
    and coalesce(fated.duplicate_reason, '') != 'exact_copy' as has_legs,
    coalesce(conflicts.differs_in_counterparty_no, false) as is_owner_disputed,
    {% set disputes = {} -%}
    {% for column in compared[1:] %}{% do disputes.update({column: 'differs_in_' ~ column}) %}{% endfor -%}
    {{ names_where(disputes) }} as disputed_fields,
    -- Where their owners differ, each version has a range of its own, and those add up already.
    {% set has_legs = 'conflicts.has_legs and not conflicts.differs_in_counterparty_no' -%}
    cast(least(conflicts.least_version, case when {{ has_legs }} then conflicts.least_sum end) as decimal(18, 2))
        as versions_low,
    cast(greatest(conflicts.greatest_version, case when {{ has_legs }} then conflicts.greatest_sum end) as decimal(18, 2))
        as versions_high
from fated
left join conflicts
    on
        fated.feed_no = conflicts.feed_no
        and fated.winner_part_no = conflicts.winner_part_no
        and fated.winner_line = conflicts.winner_line
