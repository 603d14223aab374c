{#
    Term N of a line is four columns: mN, its value; mN_low and mN_high, null where nothing bounds it; and mN_has,
    which is 2 if it has a figure under every reading, 1 under some, and 0 under none.
#}
{% from 'cells.sql' import strict %}
{% from 'medians.sql' import gathered %}

{# An aggregate, from the cells of a line. `s` is their state for this term. Only the parts that are read are written. #}
{% macro aggregate(index, a, op, s) %}
{% set m, ends = 'm' ~ index, query.ends_of(index) %}
{% if op == 'sum' %}
    coalesce(sum({{ a }}) filter ({{ s }} >= 2), 0) as {{ m }},
    {% for end in ends %}
    {{ strict('sum', 'case %s when 0 then 0 when 3 then %s_%s else %s_%s_out end' % (s, a, end, a, end)) }} as {{ m }}_{{ end }},
    {% endfor %}
    {% if index in query.guards %}bool_or({{ s }} > 0 and {{ a }}_low_out is distinct from 0) as {{ m }}_takes_away,{% endif %}
{% elif op == 'rows' %}
    {% for end, count, least in [('', 'rows_kept', 2), ('_low', 'rows_sure', 3), ('_high', 'rows_most', 1)] %}
    coalesce(sum({{ count }}) filter ({{ s }} >= {{ least }}), 0)::{{ NUMBER }} as {{ m }}{{ end }},
    {% endfor %}
{% elif op == 'distinct' %}
    {% set is_sure = '%s = 3 and rows_sure > 0 and not %s_unknown' % (s, a) %}
    (count(distinct {{ a }}) filter ({{ s }} >= 2 and rows_kept > 0))::{{ NUMBER }} as {{ m }},
    greatest(
        count(distinct {{ a }}) filter ({{ is_sure }} and not {{ a }}_may_merge), sign(count({{ a }}) filter ({{ is_sure }}))
    )::{{ NUMBER }} as {{ m }}_low,
    (
        count(distinct {{ a }}) filter ({{ s }} > 0 and not {{ a }}_unknown)
        + coalesce(sum(rows_most) filter ({{ s }} > 0 and {{ a }}_unknown), 0)
    )::{{ NUMBER }} as {{ m }}_high,
{% elif op == 'median' %}
    {{ gathered(m, a, s, ends) }}
{% else %}
    {% set near, far, other = ('low', 'high', 'max') if op == 'min' else ('high', 'low', 'min') %}
    ({{ op }}({{ a }}) filter ({{ s }} >= 2))::{{ NUMBER }} as {{ m }},
    {% if near in ends %}{{ strict(op, a ~ '_outer', s ~ ' > 0') }}::{{ NUMBER }} as {{ m }}_{{ near }},{% endif %}
    {% if far in ends %}
    coalesce({{ op }}({{ a }}_inner) filter ({{ s }} = 3), {{ strict(other, a ~ '_far', s ~ ' > 0') }})::{{ NUMBER }} as {{ m }}_{{ far }},
    {% endif %}
{% endif %}
{% if query.is_judged %}
    {{ 2 if op in ('sum', 'rows', 'distinct') else 'max(case %s when 0 then 0 when 3 then 2 else 1 end)' % s }} as {{ m }}_has,
{% endif %}
{% endmacro %}

{# To twelve decimals, or nine where the figures are too long for that, and null over 0. `/` would give a float. #}
{% macro divided(top, bottom) -%}
{% if query.is_roomy -%}
decimal_division(({{ top }})::decimal(24, 4), nullif({{ bottom }}, 0)::decimal(38, 9), 9)::{{ NUMBER }}
{%- else -%}
decimal_division(({{ top }})::decimal(26, 12), nullif({{ bottom }}, 0), 12)::{{ NUMBER }}
{%- endif %}
{%- endmacro %}

{# Over a divisor of one sign, an end comes from one corner. One that may be 0 or of either sign leaves it open. #}
{% macro ratio(end, a, b, is_count) %}
{% set other, inwards = ('high', '>=') if end == 'low' else ('low', '<=') %}
{% set top %}case when {{ b }}_low >= 0 then {{ a }}_{{ end }} when {{ b }}_high <= 0 then -{{ a }}_{{ other }} end{% endset %}
{# A count that gives a figure is at least 1. #}
{% set nearest %}greatest({{ b }}_low, -{{ b }}_high, {{ is_count | int }}){% endset %}
{% set farthest %}case when {{ b }}_low >= 0 then {{ b }}_high else -{{ b }}_low end{% endset %}
coalesce(
    {{ divided(top, 'case when %s %s 0 then %s else %s end' % (top, inwards, farthest, nearest)) }},
    case when {{ top }} {{ inwards }} 0 or ({{ a }}_low = 0 and {{ a }}_high = 0) then 0 end
)
{% endmacro %}

{# One part of a term that is no aggregate: `end` is '' for its value, else 'low', 'high' or 'has'. #}
{% macro part(term, end) %}
{% set a, b, c = 'm' ~ term.operands[:1] | join, 'm' ~ term.operands[1:2] | join, 'm' ~ term.operands[2:] | join %}
{% set same, opposite = '_' ~ end if end, {'': '', 'low': '_high', 'high': '_low'}.get(end) %}
{% if not term.operands %}
    {% set value %}
        {% if term.op == '1' %}1{% else %}case line when -1 then 0
        {% for line, amount in query.tier1(term).items() %} when {{ line }} then {{ bind(amount) }}{% endfor %} end
        {% endif %}
    {% endset %}
    {{ ('2 * (%s is not null)::int' if end == 'has' else '(%s)::' ~ NUMBER) % value }}
{% elif end == 'has' %}
    least(
        {{ a }}_has{% if term.op in ('plus', 'minus', 'ratio') %}, {{ b }}_has{% endif %}
        {% if term.op == 'ratio' and query.ends_of(term.operands[1]) %}
        , case when {{ b }}_low > 0 or {{ b }}_high < 0 then 2 when {{ b }}_low = 0 and {{ b }}_high = 0 then 0 else 1 end
        {% endif %}
    )
{% elif term.op == 'ratio' %}
    {{ ratio(end, a, b, query.terms[term.operands[1]].op in ('rows', 'distinct')) if end else divided(a, b) }}
{% elif term.op == 'plus' %}
    {{ a }}{{ same }} + {{ b }}{{ same }}
{% elif term.op == 'minus' %}
    {{ a }}{{ same }} - {{ b }}{{ opposite }}
{% elif term.op == 'abs' %}
    {% if end == 'low' %}greatest({{ a }}_low, -{{ a }}_high, 0)
    {% elif end == 'high' %}case when {{ a }}_low <= {{ a }}_high then greatest(-{{ a }}_low, {{ a }}_high) end
    {% else %}abs({{ a }}){% endif %}
{% elif not end %}
    {{ a }}
{% else %}
    {# A clamp: the first operand stays between the low of the second and the high of the third. #}
    {% set limit, inner, outer = (b, 'greatest', 'least') if end == 'low' else (c, 'least', 'greatest') %}
    case
        when {% for guard in term.guards %}m{{ guard }}_takes_away or {% endfor %}{{ limit }}{{ same }} is null then {{ a }}{{ same }}
        else {{ outer }}({{ a }}, {{ inner }}({{ a }}{{ same }}, {{ limit }}{{ same }}))
    end
{% endif %}
{% endmacro %}

{# After layer0, which holds the aggregates: one table for each depth of arithmetic. #}
{% macro layers() %}
{% for layer in query.terms.layers() %}
, layer{{ loop.index }} as (
    select *, {% for index in layer %}{% for end in query.parts_of(index) %}
    {{ part(query.terms[index], end) }} as m{{ index }}{{ '_' ~ end if end }},
    {% endfor %}{% endfor %}
    from layer{{ loop.index0 }}
)
{% endfor %}
{% endmacro %}
