{# Conversion, and totals with their range. #}

{% macro money(expression) %}cast({{ expression }} as decimal(28, 2)){% endmacro %}

{# An amount in the reporting currency. Null without a rate, or beyond 10^16. #}
{% macro converted(amount, rate, reporting_rate) -%}
    case
        when {{ rate }} = {{ reporting_rate }}
            -- Narrow decimals round far faster, and nearly every amount fits one.
            then coalesce(
                cast(try_cast({{ amount }} as decimal(18, 6)) as decimal(18, 2)), try_cast({{ amount }} as decimal(18, 2))
            )
        else try_cast({{ cents_at(amount, rate, reporting_rate) }} as decimal(18, 2))
    end
{%- endmacro %}

{# A sum over the members of a subject that are surely its own. #}
{% macro sum_certain(column) %}coalesce(sum(case when members.is_certain then {{ column }} end), 0){% endmacro %}

{# What step_crowds adds to a subject, whose every member bears the same figure. #}
{% macro of_crowd(column) %}coalesce(max(crowds.{{ column }}), 0){% endmacro %}
