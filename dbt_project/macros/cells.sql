{# The cells of a raw row, and small rules on their text. #}

{% macro mitigation_fields() %}{{ return(['provision', 'collateral', 'guaranteed']) }}{% endmacro %}

{# Without stray spaces, no-break ones and tabs included. #}
{% macro single_spaced(text) %}trim({{ replace_all(text, '[\\s\\p{Zs}]+', ' ') }}){% endmacro %}

{% macro tidy(text) %}nullif({{ single_spaced(text) }}, ''){% endmacro %}

{# Null where a cell only says that there is nothing. #}
{% macro unless_placeholder(text, blanks=none) -%}
    case when not {{ matches(text, '(?i)' ~ (blanks or placeholders())) }} then {{ text }} end
{%- endmacro %}

{# One text for several values, in which a blank keeps its place. #}
{% macro joined(columns) -%}
    concat_ws(chr(31){% for column in columns %}, coalesce(cast({{ column }} as string), ''){% endfor %})
{%- endmacro %}

{# The names whose condition holds, comma-separated. #}
{% macro names_where(conditions) -%}
    concat_ws(','{% for name, holds in conditions.items() %}, case when {{ holds }} then '{{ name }}' end{% endfor %})
{%- endmacro %}

{# The same, and quicker where few rows have any. #}
{% macro rare_names_where(conditions) -%}
    case when ({{ conditions.values() | join(') or (') }}) then {{ names_where(conditions) }} else '' end
{%- endmacro %}

{# What a row's flags cost. The policy has one column per flag. #}
{% macro penalty_of(flags) -%}
    ({% for name, holds in flags.items() -%}
        case when {{ holds }} then policy.{{ name }}_penalty else 0 end{{ ' + ' if not loop.last }}
    {%- endfor %})
{%- endmacro %}

{# Looks a text up in the `spellings` CTE, and offers its code as `alias.code`. #}
{% macro join_spelling(alias, field, text) -%}
    left join spellings as {{ alias }}
        on {{ alias }}.field = '{{ field }}' and {{ alias }}.spelling = lower({{ tidy(text) }})
{%- endmacro %}

{# Whether a symbol that several currencies share can stand for this one. #}
{% macro symbol_fits(symbol, currency) -%}
    (
        ({{ symbol }} = '$' and {{ matches(currency, dollar_currencies()) }})
        or ({{ symbol }} = '¥' and {{ currency }} in ('JPY', 'CNY'))
        or (lower({{ symbol }}) in ('¥', 'cn¥', 'rmb', 'yuan') and {{ currency }} = 'CNH')
    )
{%- endmacro %}

{% macro prefixed(alias, columns) %}
    {% set names = [] %}
    {% for column in columns %}{% do names.append(alias ~ '.' ~ column) %}{% endfor %}
    {{ return(names) }}
{% endmacro %}
