{# From cells to the table named by `figured`, with one row per line and each term's value and range; and `summary`, of the whole scope. #}
{% from 'cells.sql' import cells, tally with context %}
{% from 'terms.sql' import aggregate, layers with context %}
{% from 'medians.sql' import selected %}
{% set figured = 'layer' ~ query.terms.layers() | length %}
{% set all_keys = range(query.keys | length) | list %}
{% macro listed(keys, prefix='') %}{% for n in keys %}, {{ prefix }}k{{ n }}{% endfor %}{% endmacro %}
{% set unkeyed = query.unkeyed %}
with cells as materialized ({{ cells(unkeyed or query) }}),

{% if unkeyed %}
grouped_line as (
    select
        0 as line, counterparty_key as k0, name as label0, false as is_phantom, 2 * sign(rows_kept) as existence,
        value::{{ NUMBER }} as m0, low::{{ NUMBER }} as m0_low, high::{{ NUMBER }} as m0_high, 2 as m0_has, rows_kept as rows0
    from {{ book.schema }}.fct_subject_totals where level = '{{ query.keys[0].name }}'
),
{% endif %}
{% for level, keys in query.levels.items() if not unkeyed %}
{% set bits = query.wild_bits(keys) %}
{% set is_line = level == 'line' %}
{# `line` is the slot of the line that a cell feeds, and `frame` tells its own date from an earlier one. #}
placed_{{ level }} as (
    select
        cells.* replace (
            least(state, case when not (true{% for n in keys %} and own{{ n }}{% endfor %}) then 1 when wild & {{ bits }} > 0 then 2 else 3 end) as state,
            wild & {{ bits }} as wild
        ),
        false as is_phantom,
    {% if query.frames | length > 1 %}
        feeds.line, feeds.frame
    from cells join (values {{ query.feeds | join(', ') }}) as feeds (slot, line, frame) using (slot)
    {% else %}
        slot as line, 0 as frame
    from cells
    {% endif %}
    where true{% for n in all_keys if n not in keys %} and own{{ n }}{% endfor %}

),
grouped_{{ level }} as ({% call selected(query, level) %}
    select
        line{{ listed(keys) }}, is_phantom,
        {% if is_line and keys %}
        {% for n in query.labelled %}arg_max(label{{ n }}, slot) as label{{ n }}, {% endfor %}
        max(case
            when frame not in ({{ query.own_frames | numbers }}) then 0
            when state = 3 and rows_sure > 0 then 3 when state >= 2 and rows_kept > 0 then 2 else least(state, 1)
        end) as existence,
        {% if query.lists_doubtful_lines %}
        bool_or(is_typed and own0 and (wild = 0 or k0 is null) and {{ query.exposure }}_high is distinct from 0) as has_rows,
        {% endif %}
        {% endif %}
        {% for index, term in query.aggregates(level) %}
        {{ aggregate(index, 'a' ~ query.cell_of(term), term.op, query.state_of(term)) }}
        {% endfor %}
        {% for term in query.counted(level) %}
        sum(rows_kept) filter ({{ query.state_of(term) }} >= 2) as rows{{ loop.index0 }},
        {% endfor %}
    from (
        select *, true as is_typed from placed_{{ level }}
        {% if not keys %}
        union all by name
        select unnest([{{ query.lines | numbers }}]) as line, 0 as frame, 0::tinyint as state, false as is_phantom
        {% elif bits %}
        {# A row whose key is in doubt may be in any line that its other keys fit, or in one that is not there yet. #}
        union all by name
        select stray.* replace (least(stray.state, 1) as state{% for n in keys %}, home.k{{ n }} as k{{ n }}{% endfor %}), false as is_typed
        from (select distinct line{{ listed(keys) }} from placed_{{ level }}) as home
        cross join (select distinct wild from placed_{{ level }} where wild > 0) as masks
        join placed_{{ level }} as stray on stray.line = home.line and stray.wild = masks.wild
            {% for n in keys %}
            and (case when masks.wild & {{ 2 ** n }} = 0 then home.k{{ n }} end)
                is not distinct from (case when stray.wild & {{ 2 ** n }} = 0 then stray.k{{ n }} end)
            {% endfor %}
        where row(0{{ listed(keys, 'home.') }}) is distinct from row(0{{ listed(keys, 'stray.') }})
        {% if is_line %}
        union all by name
        select * replace (least(state, 1) as state, true as is_phantom{% for n in keys %}, null as k{{ n }}{% endfor %}), false as is_typed
        from placed_line where wild > 0
        {% endif %}
        {% endif %}
    )
    group by line{{ listed(keys) }}, is_phantom
{% endcall %}),
{% endfor %}

layer0 as (
    select
        {% for level in query.levels %}
        {% set table = 'lines' if level == 'line' else 'wide' %}
        {% for index, term in query.aggregates(level) %}
        {% for part in query.parts_of(index) + ['takes_away'] * (index in query.guards) %}
        {% set name = 'm%d%s' % (index, '_' ~ part if part) %}
        {# A term that looks before the first date has no figure. A line that is not there yet has no whole. #}
        {% if index in query.undated %}
        case when lines.line in ({{ query.undated[index] | numbers }}) then {{ 0 if part == 'has' else 'null' }} else {{ table }}.{{ name }} end as {{ name }},
        {% else %}
        {{ 'coalesce(wide.%s, 1) as %s' % (name, name) if table == 'wide' and part == 'has' else table ~ '.' ~ name }},
        {% endif %}
        {% endfor %}
        {% endfor %}
        {% endfor %}
        lines.line{{ listed(all_keys, 'lines.') }}{% for n in query.labelled %}, label{{ n }}{% endfor %}, lines.is_phantom,
        {{ 'existence,' if query.keys }} {{ 'has_rows' if query.lists_doubtful_lines }}
    from grouped_line as lines
    {% if 'wide' in query.levels %}
    left join grouped_wide as wide on lines.line = wide.line
        {% for n in query.levels.wide %} and lines.k{{ n }} is not distinct from wide.k{{ n }} and not lines.is_phantom{% endfor %}
    {% endif %}
    {# A row with no name is in nobody's line. #}
    {% if query.labelled %} where lines.is_phantom or (true{% for n in query.labelled %} and lines.k{{ n }} is not null{% endfor %}){% endif %}
){{ layers() }},

summary as (
    select
        {{ tally() }},
        {# What the lines add up to, for the second path to meet. #}
        {% for level in query.levels %}
        (
            select row(
                {% for term in query.counted(level) %}sum(rows{{ loop.index0 }}), {% endfor %}
                {% for index, term in query.aggregates(level) %}
                {{ term.op if term.op in ('min', 'max') else 'sum' }}(m{{ index }}){{ ',' if not loop.last }}
                {% endfor %}
            )
            from grouped_{{ level }}
        ) as totals_{{ level }},
        {% endfor %}
        {% if query.wants_sources %}
        (
            select list((source, value)) from (
                select source, sum({{ query.exposure }}) as value from cells
                where slot = {{ query.lines[-1] }} and w0 >= 2{% for n in all_keys %} and own{{ n }}{% endfor %} group by source
            )
        ) as by_source
        {% endif %}
    from cells
    where slot = {{ query.lines[-1] }}{% for n in all_keys if not unkeyed %} and own{{ n }}{% endfor %}

)
{% block result %}{% endblock %}
