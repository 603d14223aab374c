{#
    A median and each end of its range are a selection from a list. Where `Layout.bands` has one, only the settled values
    within a band are listed, and those on either side of it are counted. Working columns are named mN__*.
#}

{# Of a cell. Where it has no list for an end, that is the same as its own. #}
{% macro listed(a, span, band) %}
{% if band %}
{% set within = 'list(%s) filter (%s between %s and %s)' % (span.value, span.value, bind(band[0]), bind(band[1])) %}
{% set below = 'count_if(%s < %s)' % (span.value, bind(band[0])) %}
{{ within }} as {{ a }}, {{ below }} as {{ a }}_below, count({{ span.value }}) as {{ a }}_banded,
count({{ span.value }}) - {{ below }} - coalesce(len({{ within }}), 0) as {{ a }}_above,
{% else %}
list({{ span.value }}) as {{ a }}, 0 as {{ a }}_below, 0 as {{ a }}_above, 0 as {{ a }}_banded,
{% endif %}
{% for end in ['low', 'high'] %}{{ 'null::decimal(1)[]' if span.is_exact else 'list(%s)' % span[end] }} as {{ a }}_{{ end }}, {% endfor %}
{% endmacro %}

{# From the cells of a line, for the value and each end: its values, and how many rows it stands for. #}
{% macro gathered(m, a, s, ends) %}
{% for end in [''] + ends %}
{% set x, taken = m ~ '__' ~ end, 'filter (%s %s)' % (s, '= 3' if end else '>= 2') %}
flatten(list({{ 'coalesce(%s_%s, %s)' % (a, end, a) if end else a }}) {{ taken }}) as {{ x }},
{% for name in ['below', 'above', 'banded'] %}(sum({{ a }}_{{ name }}) {{ taken }})::bigint as {{ x }}_{{ name }}, {% endfor %}
(sum({{ 'rows_most) filter (%s > 0)' % s if end else 'coalesce(len(%s), 0) + %s_below + %s_above) %s' % (a, a, a, taken) }})::bigint as {{ x }}_count,
{% endfor %}
{% endmacro %}

{# The caller's query, with the medians that it gathered worked out. #}
{% macro selected(query, level) %}
{% set medians = query.aggregates(level) | selectattr('1.op', '==', 'median') | map('first') | list %}
{% if medians %}
select
    columns(lambda name: not contains(name, '__')),
    {% for index in medians %}
    {% for end in [''] + query.ends_of(index) %}
    {% set x = 'm%d__%s' % (index, end) %}
    {# Each row that may be absent stands at the far end, and so pulls the middle as far as a row can. #}
    {% set far_rows = '(%s_count - list_count(%s) - %s_below - %s_above)' % (x, x, x, x) %}
    {% set shift = '(%s_below - %s_above %s %s)' % (x, x, '-' if end == 'high' else '+', far_rows) %}
    case
        when {{ x }}_below + {{ x }}_above > 0
            and 2 * (greatest({{ x }}_below, {{ x }}_above) + {{ x }}_count - {{ x }}_banded) + 2 > {{ x }}_count
            then error('The middle may lie outside the band')
        {# The two quantiles are the two middle places, or twice the one. Selecting them is quicker than a sort. #}
        when ({{ x }}_count + 1) // 2 > {{ far_rows }} then 0.5 * list_sum(list_aggregate(
            list_resize({{ x }}, len({{ x }}) + abs({{ shift }}), if({{ shift }} > 0, list_min({{ x }}), list_max({{ x }}))),
            'quantile_disc', [0.5, 0.500000001]
        )::{{ NUMBER }}[])
    end::{{ NUMBER }} as m{{ index }}{{ '_' ~ end if end }},
    {% endfor %}
    {% endfor %}
from ({{ caller() }})
{% else %}
{{ caller() }}
{% endif %}
{% endmacro %}
