{# What a bank's own project, which has this one as a package, may add to it. #}

{# By name, what each rule in force does: reject or flag. #}
{% macro rules_in_force() %}
    {% set found = {} %}
    {% for name, action in (var('probant_rules', none) or {}).items() if action not in (false, 'off') %}
        {% if action not in ('reject', 'flag') %}
            {% do exceptions.raise_compiler_error(
                'In dbt_project.yml, probant_rules sets ' ~ name ~ ' to ' ~ action ~ '. Write reject, flag or off.'
            ) %}
        {% endif %}
        {% do found.update({name: action}) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro rule_findings() -%}
    {% for name, action in rules_in_force().items() -%}
    select book_date, source, part_no, line, row_id, '{{ name }}' as rule, '{{ action }}' as action, reason
    from {{ ref(name) }}
    {{ 'union all' if not loop.last }}
    {% endfor %}
{%- endmacro %}


{# A rule runs once for each date, and sees no other. So it finds the same rows, whichever dates a build holds. #}
{% materialization rule, adapter='duckdb' %}
    {%- set relation = this.incorporate(type='table') -%}
    {%- set parts = graph.nodes['model.probant.stg_parts'].relation_name -%}
    {%- set days = run_query('select distinct book_date from ' ~ parts).columns[0].values() -%}

    {% do drop_relation_if_exists(load_cached_relation(this)) %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('main') %}
        create table {{ relation }} (book_date date, source text, part_no int, line int, row_id text, reason text);
        {% for day in days %}
        set variable probant_rule_date = date '{{ day }}';
        insert into {{ relation }}
        with listed as (
{{ sql }}
        )
        select distinct
            parts.book_date,
            parts.source,
            coalesce(parts.part_no, error('It lists a row that is not in rows_to_check: ' || listed::text)),
            try_cast(regexp_extract(listed.row_id::text, '[0-9]+$') as int),
            listed.row_id,
            coalesce(nullif(listed.reason::text, ''), '{{ model.name }}')
        from listed
        left join {{ parts }} as parts
            on
                parts.book_date = date '{{ day }}'
                and listed.source = parts.source
                and regexp_replace(listed.row_id::text, '[0-9]+$', '') = parts.row_prefix;
        {% endfor %}
        reset variable probant_rule_date;
    {% endcall %}
    {{ run_hooks(post_hooks) }}

    {{ adapter.commit() }}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}


{#
    `probant build` runs the rules while it cleans the dates that changed, and all else afterwards, on every date. This
    stops what could work only in plain dbt, which runs both at once.
#}
{% macro check_own_project() %}
    {% set rows, rules = 'model.probant.rows_to_check', [] %}
    {% set nodes = graph.nodes.values() | rejectattr('package_name', 'eq', 'probant') | list if execute else [] %}
    {% for node in nodes if node.config.materialized == 'rule' %}{% do rules.append(node.unique_id) %}{% endfor %}
    {% for node in nodes %}
        {% set read = node.depends_on.get('nodes', []) %}
        {% set early = read | select('in', rules + [rows]) | list %}
        {% set others, private = [], [] %}
        {% for id in read if id not in early and not id.startswith('seed.') %}
            {#- dbt's own restrict-access would stop every unit test of a rule. #}
            {% set is_private = id.split('.')[1] == 'probant' and graph.nodes.get(id, {}).get('access') != 'public' %}
            {% do (private if is_private else others).append(id.split('.')[-1]) %}
        {% endfor %}
        {% set is_rule = node.unique_id in rules %}
        {% set faults = {
            private | join(', ') ~ ' is private to Probant. Read its marts, such as fct_exposures.': private,
            'List this rule under probant_rules in dbt_project.yml, as reject, flag or off.':
                is_rule and node.name not in (var('probant_rules', none) or {}),
            'A rule reads rows_to_check, and besides it only seeds.': is_rule and (early != [rows] or others),
            'Only a rule, in models/rules, reads rows_to_check. What rules found is in fct_rule_findings.':
                early and not is_rule and node.resource_type != 'test',
            'A test of a rule reads only rules, rows_to_check and seeds. Try fct_rule_findings.': early and others,
        } %}
        {% for fault in faults if faults[fault] %}
            {% do exceptions.raise_compiler_error(node.name ~ ' (' ~ node.original_file_path ~ '): ' ~ fault) %}
        {% endfor %}
    {% endfor %}
{% endmacro %}
