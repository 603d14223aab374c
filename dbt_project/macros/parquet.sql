{# Writes a mart as Parquet under marts/NAME/book_date=DATE/, or under marts/NAME/all/ if there is one date, and leaves a view on the files. #}
{% materialization parquet, adapter='duckdb' %}
    {%- set relation = this.incorporate(type='view') -%}
    {%- set folder = 'marts/' ~ this.identifier -%}
    {%- set has_one_date = run_query('select count(distinct book_date) = 1 from ' ~ prepared_file('parts'))[0][0] -%}
    {#- Small pages let a query on one counterparty leave most of each column unread. #}
    {%- set options = 'format parquet, compression lz4_raw, write_bloom_filter false, dictionary_size_limit 4000, '
        ~ 'parquet_version v2, data_page_size_limit 65536, row_group_size 245760' -%}

    {{ run_hooks(pre_hooks) }}
    {%- set sql = upgraded(sql) %}
    {#- A column of nulls takes as long to write as one of numbers. #}
    {%- set lacking = lacking_columns() if this.identifier == 'fct_rows' else [] %}
    {%- set rows = 'select * exclude (' ~ lacking | join(', ') ~ ') from (' ~ sql ~ ')' if lacking else sql %}
    {% call statement('main') %}
        {{ get_assert_columns_equivalent(sql) }}
        {#- An empty file has every column, even where a date has no rows. It sorts first, so it gives their order too. #}
        copy (from ({{ sql if lacking else get_empty_schema_sql(model['columns']) }}) limit 0) to '{{ folder }}'
        (format parquet, per_thread_output true, filename_pattern '_empty', overwrite true);

        {#- Partitioning takes twice as long, and the usual build has one date. #}
        {% if has_one_date %}
        copy ({{ rows }}) to '{{ folder }}/all' ({{ options }}, per_thread_output true);
        {% else %}
        copy ({{ rows }}) to '{{ folder }}'
        ({{ options }}, partition_by (book_date), write_partition_columns true, overwrite_or_ignore true);
        {% endif %}

        create or replace view {{ relation }} as
        select * from read_parquet('{{ folder }}/**/*.parquet', hive_partitioning = false, union_by_name = true);
    {% endcall %}

    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}
