-- One row per row that repeats, or may repeat, one of another file, where no id can tell: as when a file is saved again.
with

parts as (

    select * from {{ ref('stg_parts') }}
    where part_no > 0

),

decisions as (

    select * from {{ ref('stg_deal_decisions') }}
    where deal is null

),

books as (

    select
        book_date,
        bool_and(has_id_column) as has_id_columns
    from parts
    group by book_date
    having count(distinct source || ':' || row_prefix) > 1

),

-- A row with an id is compared only where some file has no such column. The two are apart so that most are never read.
compared as (

    {% for rows, books, condition in [
        (ref('int_suspect_rows'), 'books.has_id_columns', 'exposure_id is null'),
        (ref('int_rows_judged'), 'not books.has_id_columns', 'true'),
    ] -%}
    select
        book_date,
        feed_no,
        part_no,
        line,
        source,
        counterparty_no,
        currency,
        product,
        value,
        cast(amount as decimal(18, 2)) as amount,
        exposure_id is not null as has_id
    from {{ rows }}
    where
        {{ condition }}
        and book_date in (
            select books.book_date from books
            where {{ books }}
        )
        and rejections = ''
    {{ 'union all' if not loop.last }}
    {% endfor %}

),

likeliest as (

    select
        book_date,
        counterparty_no,
        min(candidate_no) as candidate_no
    from {{ ref('stg_candidates') }}
    group by book_date, counterparty_no

),

filed as (

    select
        compared.*,
        compared.source || ':' || parts.row_prefix as file,
        least(compared.counterparty_no, likeliest.candidate_no) as owner_no
    from compared
    inner join parts on compared.feed_no = parts.feed_no and compared.part_no = parts.part_no
    left join likeliest
        on compared.book_date = likeliest.book_date and compared.counterparty_no = likeliest.counterparty_no
    left join {{ ref('int_duplicates') }} as duplicates
        on
            compared.feed_no = duplicates.feed_no
            and compared.part_no = duplicates.part_no
            and compared.line = duplicates.line
    where duplicates.duplicate_reason is null and compared.amount != 0

),

-- A row stands for one of each other file at most.
numbered as (

    select
        *,
        row_number() over (
            partition by book_date, file, owner_no, amount, currency order by product asc nulls last, part_no asc, line asc
        ) as twin_no,
        count(*) over (partition by book_date, file) as file_rows
    from filed

),

pairs as (

    select
        ours.*,
        nullif(theirs.source, ours.source) as other_source,
        theirs.feed_no as other_feed_no,
        theirs.part_no as other_part_no,
        theirs.line as other_line,
        coalesce(decisions.ruling, '') as ruling,
        coalesce(decisions.ruling = 'repeats', false) and ours.counterparty_no = theirs.counterparty_no as is_repeat,
        -- The first of them surely counts, whichever is right.
        theirs.has_id or (not ours.has_id and theirs.file < ours.file) as is_after,
        -- A client may owe one round sum twice. Five digits are no chance, nor is most of a file.
        length(trim(both '0' from replace(cast(abs(ours.amount) as string), '.', ''))) >= 5
        or 2 * count(*) over (partition by ours.book_date, ours.file, theirs.file) > least(ours.file_rows, theirs.file_rows)
            as is_beyond_chance
    from numbered as ours
    inner join numbered as theirs
        on
            ours.file != theirs.file
            {% for column in ['book_date', 'owner_no', 'amount', 'currency', 'twin_no'] -%}
            and ours.{{ column }} = theirs.{{ column }}
            {% endfor %}
    left join decisions
        on
            ours.book_date = decisions.book_date
            and ours.source = decisions.source
            and theirs.source = coalesce(decisions.other_source, decisions.source)
            and decisions.ruling not in ('legs', 'versions')
    where not (ours.has_id and theirs.has_id) and coalesce(ours.product = theirs.product, true)

),

repeats as (

    select distinct
        feed_no,
        part_no,
        line
    from pairs
    where is_repeat

)

select
    pairs.book_date,
    pairs.feed_no,
    pairs.part_no,
    pairs.line,
    pairs.source,
    pairs.counterparty_no,
    pairs.value,
    coalesce(min(case when pairs.is_repeat then pairs.other_source end), min(pairs.other_source)) as other_source,
    bool_or(pairs.is_repeat) as is_repeat
from pairs
left join repeats
    on pairs.other_feed_no = repeats.feed_no and pairs.other_part_no = repeats.part_no and pairs.other_line = repeats.line
where pairs.ruling = 'repeats' or (pairs.ruling = '' and pairs.is_after and pairs.is_beyond_chance and repeats.line is null)
group by pairs.book_date, pairs.feed_no, pairs.part_no, pairs.line, pairs.source, pairs.counterparty_no, pairs.value
