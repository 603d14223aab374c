{# Spark's half of the dispatched macros, and how Spark reads the sources and writes the marts. #}

{% macro spark_text(text) %}'{{ text | replace('\\', '\\\\') | replace("'", "\\'") }}'{% endmacro %}

{% macro spark__trimmed(text) %}{{ replace_all(text, '\\A\\p{Zs}+|\\p{Zs}+\\z', '') }}{% endmacro %}

{% macro spark__quick_hash(columns) %}xxhash64({{ columns | join(', ') }}){% endmacro %}

{% macro spark__days_between(first, last) %}datediff({{ last }}, {{ first }}){% endmacro %}

{% macro spark__prepared_file(name) %}parquet.`{{ env_var('PROBANT_RAW', 'demo') }}/{{ name }}.parquet`{% endmacro %}

{# `/` would round once before the cent is rounded. `div` is exact, and gives a bigint, hence the bound. #}
{% macro spark__cents_at(amount, rate_from, rate_to) -%}
    {%- set product = 'abs(cast(' ~ amount ~ ' as decimal(21, 6))) * cast(' ~ rate_to ~ ' as decimal(16, 9))' -%}
    {%- set divisor = 'cast(' ~ rate_from ~ ' as decimal(16, 9))' -%}
    case when {{ product }} < {{ divisor }} * 20000000000000000
        then (({{ product }} + {{ divisor }} * 0.005) div ({{ divisor }} * 0.01))
            * case when {{ amount }} < 0 then -0.01 else 0.01 end
    end
{%- endmacro %}


{# dbt-spark has no `external_location`, but Spark can query files by their path. #}
{% macro source(source_name, table_name) %}
    {% set relation = builtins.source(source_name, table_name) %}
    {% if target.type != 'spark' %}{{ return(relation) }}{% endif %}
    {% set suffix = '' if table_name == 'exposures' else '.parquet' %}
    {{ return('parquet.`' ~ env_var('PROBANT_RAW', 'demo') ~ '/' ~ table_name ~ suffix ~ '`') }}
{% endmacro %}


{# dbt-spark's session method does not escape what it binds, and seeds hold names such as Côte d'Ivoire. #}
{% macro spark__load_csv_rows(model, agate_table) %}
    {% set sql %}
        insert into {{ this }} values
        {% for row in agate_table.rows -%}
            ({% for cell in row %}{{ 'null' if cell is none else spark_text(cell) }}{{ ', ' if not loop.last }}{% endfor %})
            {{- ',' if not loop.last }}
        {% endfor %}
    {% endset %}
    {% do adapter.add_query(sql, abridge_sql_log=true) %}
    {{ return(sql) }}
{% endmacro %}


{# Spark 4 may run a filter that it derived from a join before that filter is ready, and fail. #}
{% macro prepare_spark() %}
    {% if execute and target.type == 'spark' %}
        {% do run_query('set spark.sql.optimizer.dynamicPartitionPruning.enabled = false') %}
    {% endif %}
{% endmacro %}


{# By default Spark drops decimals from a result that might not fit 38 digits, and says nothing. #}
{% macro require_exact_decimals() %}
    {% for name, value in {
        'spark.sql.decimalOperations.allowPrecisionLoss': 'false',
        'spark.sql.legacy.decimal.retainFractionDigitsOnTruncate': 'true',
    }.items() if target_setting(name) != value %}
        {{ exceptions.raise_compiler_error('The profile must set ' ~ name ~ ' to "' ~ value ~ '", or cents may be lost.') }}
    {% endfor %}
{% endmacro %}

{% macro target_setting(name) %}{{ return(run_query('set ' ~ name).columns[1].values()[0] | string | lower) }}{% endmacro %}


{# Writes a mart as Parquet under marts/NAME/day=DATE/, and leaves a view on the files. #}
{% materialization parquet, adapter='spark' %}
    {%- set relation = this.incorporate(type='view') -%}
    {%- set files = this.incorporate(path={'identifier': this.identifier ~ '__files'}) -%}
    {%- set folder = env_var('PROBANT_FOLDER') ~ '/marts/' ~ this.identifier -%}
    {% do require_exact_decimals() %}
    {{ run_hooks(pre_hooks) }}
    {% do get_assert_columns_equivalent(sql) %}
    {% do run_query('drop table if exists ' ~ files) %}

    {#- Spark leaves a partition's column out of the files, so it partitions by a copy. #}
    {% call statement('main') %}
        create table {{ files }} using parquet partitioned by (day) location {{ spark_text(folder) }} as
        select *, book_date as day from ({{ sql }}) as mart
    {% endcall %}
    {% do run_query('create or replace view ' ~ relation ~ ' as select * except (day) from ' ~ files) %}

    {#- A date with no rows gets no file, so an empty one keeps the columns. #}
    {% call statement('empty') %}
        insert overwrite directory {{ spark_text(folder ~ '/empty') }} using parquet select * from {{ relation }} limit 0
    {% endcall %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% macro spark__json_text(object, key) %}try_element_at(from_json({{ object }}, 'map<string, string>'), {{ key }}){% endmacro %}
