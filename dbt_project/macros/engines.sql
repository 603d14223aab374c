{# What DuckDB and Spark spell differently. Models use these, and otherwise only SQL that both accept. #}

{# Without the spaces at its ends, no-break ones included. #}
{% macro trimmed(text) %}{{ return(adapter.dispatch('trimmed', 'probant')(text)) }}{% endmacro %}
{% macro default__trimmed(text) -%}
    {#- `trim` decodes every character, and most texts are ASCII with no space. -#}
    case when contains({{ text }}, ' ') or strlen({{ text }}) != length({{ text }}) then trim({{ text }}) else {{ text }} end
{%- endmacro %}

{% macro quick_hash(columns) %}{{ return(adapter.dispatch('quick_hash', 'probant')(columns)) }}{% endmacro %}
{% macro default__quick_hash(columns) %}hash({{ columns | join(', ') }}){% endmacro %}

{# amount × rate_to / rate_from, exact, rounded half away from zero to the cent. #}
{% macro cents_at(amount, rate_from, rate_to) %}
    {{- return(adapter.dispatch('cents_at', 'probant')(amount, rate_from, rate_to)) -}}
{% endmacro %}
{% macro default__cents_at(amount, rate_from, rate_to) -%}
    {#- `/` gives a DOUBLE, and decimal_division rounds a tie to even: a nudge below the last digit breaks the tie. -#}
    decimal_division(
        {{ amount }} * {{ rate_to }} + cast(sign({{ amount }}) as decimal(1, 0)) * 0.0000000000000001, {{ rate_from }}, 2
    )
{%- endmacro %}

{% macro days_between(first, last) %}{{ return(adapter.dispatch('days_between', 'probant')(first, last)) }}{% endmacro %}
{% macro default__days_between(first, last) %}({{ last }} - {{ first }}){% endmacro %}

{% macro prepared_file(name) %}{{ return(adapter.dispatch('prepared_file', 'probant')(name)) }}{% endmacro %}
{% macro default__prepared_file(name) -%}
    {%- if probant.reads_workspace() %}prepared.{{ name }}
    {%- else %}read_parquet('{{ env_var('PROBANT_RAW', 'demo') }}/{{ name }}.parquet'){% endif -%}
{%- endmacro %}

{% macro json_text(object, key) %}{{ return(adapter.dispatch('json_text', 'probant')(object, key)) }}{% endmacro %}
{% macro default__json_text(object, key) %}json_extract_string({{ object }}, '/' || {{ key }}){% endmacro %}
