{#
    The macros of this folder are plain Jinja, since `probant load` reads them too: they give text, call only each
    other, and know nothing of dbt but `target.type`.
#}

{# Java's `\s`, `.` and `$` know more kinds of space and of line end than DuckDB's, so they are narrowed. #}
{% macro pattern(regex) -%}
    {%- if target.type == 'spark' -%}
        '(?d){{ regex | replace('\\s', '[\\t\\n\\f\\r ]') | replace('\\', '\\\\') | replace("'", "\\'") }}'
    {%- else -%}
        '{{ regex | replace("'", "''") }}'
    {%- endif -%}
{%- endmacro %}

{% macro matches(text, regex) -%}
    {%- if target.type == 'spark' -%}
        regexp_like({{ text }}, {{ pattern('\\A(?:' ~ regex ~ ')\\z') }})
    {%- else -%}
        regexp_full_match({{ text }}, {{ pattern(regex) }})
    {%- endif -%}
{%- endmacro %}

{% macro replace_all(text, regex, by) -%}
    regexp_replace({{ text }}, {{ pattern(regex) }}, '{{ by }}'{{ ", 'g'" if target.type != 'spark' }})
{%- endmacro %}


{#
    Names a value inside a scalar expression, so that it is computed once:
        {% call let('tidy', 'lower(x)') %} tidy || tidy {% endcall %}
#}
{% macro let(name, value) -%}
    {%- if target.type == 'spark' -%}
        transform(array({{ value }}), {{ name }} -> {{ caller() }})[0]
    {%- else -%}
        list_transform([{{ value }}], lambda {{ name }}: {{ caller() }})[1]
    {%- endif -%}
{%- endmacro %}


{# Lower case and trimmed, with one plain form of every digit, space, dash and apostrophe. #}
{% macro tidy_value(text) %}
    {%- set narrow = 'translate(' ~ text ~ ", '０１２３４５６７８９．，＋（）／：＄￥￡', '0123456789.,+()/:$¥£')" -%}
    {%- set spaced = replace_all('lower(' ~ narrow ~ ')', '[\\s\\p{Zs}\\p{Cf}]+', ' ') -%}
    trim({{ replace_all(replace_all(spaced, '[−–—‐‑‒－]', '-'), "['’‘ʼ´`]", '’') }})
{%- endmacro %}


{# A group of a pattern; empty where the pattern does not match. #}
{% macro captured(text, regex, group) %}regexp_extract({{ text }}, {{ pattern(regex) }}, {{ group }}){% endmacro %}
