{#
    The fields of the book, from the source `fields`. A model sees only plain identifiers of theirs: the names and the
    values that users chose stay data.
#}

{# Each has column, type, sql_type, origin, gold_column, and in_rows, in_list and is_dimension. #}
{% macro fields(type=none) %}
    {% if not execute %}{{ return([]) }}{% endif %}
    {% if 'probant_fields' not in graph %}
        {#- By its path: a unit test has no sources, and still needs the columns. #}
        {% set table = run_query('select * from ' ~ prepared_file('fields') ~ ' order by field_no') %}
        {% set found = [] %}
        {% for row in table.rows %}{% do found.append(dict(row.dict(), column=row['field'])) %}{% endfor %}
        {% do graph.update({'probant_fields': found}) %}
    {% endif %}
    {{ return(graph.probant_fields | selectattr('type', 'eq', type) | list if type else graph.probant_fields) }}
{% endmacro %}


{# The text cells of a raw row. #}
{% macro exposure_fields() %}{{ return(fields() | selectattr('is_landed') | map(attribute='column') | list) }}{% endmacro %}


{# The cells for which a source may have codes of its own. #}
{% macro coded_columns() %}
    {{ return(fields() | selectattr('is_landed') | selectattr('type', 'in', ['category', 'ordered']) | map(attribute='column') | list) }}
{% endmacro %}


{# The optional fields, read from a cell or derived, whether or not this book has them. #}
{% macro optional_fields() %}{{ return(fields() | selectattr('origin', 'in', ['cell', 'derived']) | list) }}{% endmacro %}


{# The columns of the optional fields that this book has: all of them, or those of one type. #}
{% macro field_columns(type=none) %}
    {% set columns = [] %}
    {% for field in optional_fields() if (field.in_rows or field.in_list) and type in (none, field.type) %}
        {% do columns.append(field.column) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The columns of fct_rows for the fields that this book lacks. #}
{% macro lacking_columns() %}
    {% set columns = [] %}
    {% for field in optional_fields() if field.column not in field_columns() %}
        {% do columns.extend([field.column] + [field.column ~ '_amount'] * (field.type == 'money')) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# The columns by which the totals are kept, besides the core ones. #}
{% macro dimension_columns() %}{{ return(fields() | selectattr('is_dimension') | map(attribute='column') | list) }}{% endmacro %}


{# A pre-hook. A contract is a file, and cannot know the fields of a policy: this adds the named columns to it. #}
{% macro contract_gains(columns, named_by='column') %}
    {% for field in fields() if field[named_by] in columns %}
        {% set types = {field[named_by]: field.sql_type} %}
        {% if field.type == 'money' and named_by == 'column' %}{% do types.update({field.column ~ '_amount': 'decimal(21,6)'}) %}{% endif %}
        {% for name, type in types.items() %}
            {% do model['columns'].setdefault(name, {'name': name, 'constraints': []}).update({'data_type': type, 'quote': true}) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro numeric_fields() %}
    {{ return(optional_fields() | selectattr('type', 'in', ['money', 'fraction', 'number']) | list) }}
{% endmacro %}


{# A pre-hook, for the columns that fct_readings adds to those of fct_rows. #}
{% macro contract_gains_bounds() %}
    {% set types = {'rows_most': 'bigint'} %}
    {% for field in numeric_fields() %}
        {% do types.update({field.column ~ '_low': field.sql_type, field.column ~ '_high': field.sql_type}) %}
    {% endfor %}
    {% for name, type in types.items() %}
        {% do model['columns'].update({name: {'name': name, 'constraints': [], 'data_type': type, 'quote': true}}) %}
    {% endfor %}
{% endmacro %}


{# Whether a comma-separated list, which may be null, holds a name. #}
{% macro is_listed(name, names) -%}
    coalesce(instr(',' || {{ names }} || ',', ',' || {{ name }} || ',') > 0, false)
{%- endmacro %}


{# The model that reads the cells of a type. Money goes with the amount. #}
{% macro reader_of(type) %}
    {{ return({'category': 'categories', 'ordered': 'categories', 'date': 'field_dates'}.get(type, 'numbers')) }}
{% endmacro %}


{# What values that differ only in case or spacing share. #}
{% macro value_key(text) -%}
    {{ replace_all(replace_all('lower(' ~ text ~ ')', '[\\s\\p{Zs}]+', ''), '[−–—‐‑]', '-') }}
{%- endmacro %}


{# Whether a field's cell says that there is nothing. A spreadsheet's error does not: it hides something.
   In a category, NA and "none" may be meant. #}
{% macro says_nothing(text, is_figure=true) -%}
    {{ matches(text, '(?i)[\\s\\p{Zs}]*(|' ~ blanks() ~ ('|na|nan|none' if is_figure else '') ~ ')[\\s\\p{Zs}]*') }}
{%- endmacro %}


{# A derived field of a row, from the fields beside it. #}
{% macro derived(column) -%}
    {%- if column == 'residual_years' -%}
        cast({{ days_between('book_date', 'maturity_date') }} as double) / 365
    {%- elif column == 'maturity_band' -%}
        case
            when maturity_date <= book_date + interval 1 year then '0-1y'
            when maturity_date <= book_date + interval 2 year then '1-2y'
            when maturity_date <= book_date + interval 5 year then '2-5y'
            when maturity_date is not null then '5y+'
        end
    {%- else -%}
        {{ {'maturity_year': 'year(maturity_date)', 'start_year': 'year(start_date)', 'region': 'country_region'}[column] }}
    {%- endif -%}
{%- endmacro %}


{# One of two expressions. Where the condition is a constant, the other is left out: its table may not be joined. #}
{% macro chosen(condition, if_so, if_not) -%}
    {{ {'true': if_so, 'false': if_not}.get(condition) or 'case when ' ~ condition ~ ' then ' ~ if_so ~ ' else ' ~ if_not ~ ' end' }}
{%- endmacro %}


{# A count or a measure, written as amounts are but with no currency. Days may be named. #}
{% macro read_number(text, decimal_mark) -%}
    case
        when {{ matches(text, '(?i)-?[0-9]{1,9} ?(d|days?|j|jours?|tagen?)?') }}
            then cast({{ captured(text, '-?[0-9]+', 0) }} as decimal(21, 6))
        when not {{ matches(text, '(?i).*[a-df-z].*') }} then {{ read_amount(text, decimal_mark, '1') }}
    end
{%- endmacro %}
