-- One row per raw row that may repeat another, or lacks its id, still as text. They are few, and only they need ranking.
{% set deal_id = unless_placeholder(trimmed('exposures.exposure_id'), id_placeholders()) %}
{% set landed_fields = field_columns() | select('in', exposure_fields()) | list %}
{% set telling = ['feed_no', 'counterparty', 'counterparty_id', 'lei', 'amount', 'other'] + landed_fields %}
with

parts as (

    select * from {{ ref('stg_parts') }}

),

-- Rows that can be duplicates share a likeness. Each pass reads them itself: a step that both shared would be held whole.
likenesses as (

    select
        feed_no,
        part_no,
        line,
        deal_id is null as lacks_id,
        exposure_id is not null as has_id_cell,
        case
            -- The feeds of one book are numbered within one ten thousand.
            when deal_id is not null then {{ quick_hash(['feed_no - feed_no % 10000', loose_id('deal_id')]) }}
            else {{ quick_hash(telling) }}
        end as likeness
    from (
        select
            exposures.*,
            {{ deal_id }} as deal_id
        from {{ ref('stg_exposures') }} as exposures
    ) as identified

),

repeats as (

    select likeness from likenesses
    group by likeness
    having count(*) > 1

),

suspects as (

    select
        likenesses.*,
        repeats.likeness is not null or not parts.is_keyed_on_id as may_be_duplicate
    from likenesses
    inner join parts on likenesses.feed_no = parts.feed_no and likenesses.part_no = parts.part_no
    left join repeats on likenesses.likeness = repeats.likeness
    where
        repeats.likeness is not null
        or not parts.is_keyed_on_id
        or (likenesses.lacks_id and (parts.has_id_column or likenesses.has_id_cell))

)

select
    exposures.*,
    {{ deal_id }} as deal_id,
    suspects.may_be_duplicate
from {{ ref('stg_exposures') }} as exposures
inner join suspects
    on exposures.feed_no = suspects.feed_no and exposures.part_no = suspects.part_no and exposures.line = suspects.line
