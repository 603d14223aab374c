{# Plain dbt on a workspace. book/build/plain_dbt.py prepares its inputs, as views in the schema `prepared`. #}

{# sources.yml, which can call no macro, has the same condition. #}
{% macro reads_workspace() %}{{ return(not env_var('PROBANT_RAW', '') and target.name not in ('duckdb', 'spark')) }}{% endmacro %}


{# Stops a selection that would read a table built before the workspace changed. #}
{% macro check_tables_are_current() %}
    {% if not (execute and probant.reads_workspace()) %}{{ return('') }}{% endif %}
    {% set stale = run_query("select table_name from duckdb_tables() where comment = 'out of date'").columns[0].values() %}
    {% set needed = selected_resources | list if stale else [] %}
    {% for id in needed %}
        {% set node = graph.nodes.get(id) %}
        {% if node and node.resource_type == 'model' and node.alias in stale and id not in selected_resources %}
            {% do exceptions.raise_compiler_error(
                'The workspace has changed since ' ~ node.name ~ ' was built. Run `dbt build` with no selector, '
                ~ 'or put + before yours.'
            ) %}
        {% endif %}
        {% do needed.extend(node.depends_on.get('nodes', []) | reject('in', needed) | list if node else []) %}
    {% endfor %}
{% endmacro %}
