{# An analysis that is one line at one date. It needs none of the joins of lines.sql, which take longer to plan than to run. #}
{% from 'cells.sql' import cells, tally with context %}
{% from 'terms.sql' import aggregate, layers with context %}
{% from 'medians.sql' import selected %}
with layer0 as ({% call selected(query, 'line') %}
    select
        0 as line, {{ tally() }},
        {% for index, term in query.aggregates('line') %}
        {{ aggregate(index, 'a' ~ query.cell_of(term), term.op, query.state_of(term)) }}
        {% endfor %}
        {% for term in query.counted('line') %}
        sum(rows_kept) filter ({{ query.state_of(term) }} >= 2) as rows{{ loop.index0 }},
        {% endfor %}
    from ({{ cells(query) }} union all by name select 0::tinyint as state)
{% endcall %}){{ layers() }}
select
    *, m{{ query.measures[0] }} is not null as is_passing, is_passing::int as lines_passing,
    row(
        {% for term in query.counted('line') %}rows{{ loop.index0 }}, {% endfor %}
        {% for index, term in query.aggregates('line') %}m{{ index }}{{ ',' if not loop.last }}{% endfor %}
    ) as totals_line
from layer{{ query.terms.layers() | length }}
