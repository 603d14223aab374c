{# How a limit is judged. This is plain Jinja, since the engine's templates import it too. #}

{# A room is the limit less what counts against it. A null least room has no bound, so it is never within. #}
{% macro verdict(least_room, most_room) -%}
    case
        when {{ most_room }} < 0 then 'breach'
        when {{ least_room }} >= 0 then 'within'
        when {{ most_room }} is not null then 'undetermined'
    end
{%- endmacro %}

{#
    What an undetermined verdict waits for, besides its doubtful rows. Each cause has a column CAUSE_at_stake: the room
    that it may take. Those that alone would bring the verdict within are named, or all of them if none would.
    A break is in every verdict of its book, so it is not blamed for what doubtful rows leave open anyway.
#}
{% macro settled_by(least_room, most_room, causes) -%}
    case when {{ verdict(least_room, most_room) }} = 'undetermined' then coalesce(
        {% for is_enough in [true, false] -%}
        nullif(concat_ws(','
            {%- for cause in causes -%}
            , case when {{ cause }}_at_stake > 0
                {%- if is_enough %} and {{ least_room }} + {{ cause }}_at_stake >= 0
                {%- elif cause == 'ledger_break' %} and (
                    {{ cause }}_at_stake >= {{ most_room }}
                    or {{ least_room }}{% for one in causes %} + coalesce({{ one }}_at_stake, 0){% endfor %} >= 0
                ){% endif %} then '{{ cause }}' end
            {%- endfor -%}
        ), ''){{ ',' if not loop.last }}
        {% endfor -%}
    ) end
{%- endmacro %}

{% macro own_causes() %}undrawn ledger_break{% endmacro %}
{% macro legal_causes() %}protection institution equivalent_countries bank_country {{ own_causes() }}{% endmacro %}

{# Whether a row of fct_rows goes from gross to net by itself. For any other, a counterparty's totals are enough. #}
{% macro is_weighed_alone() -%}
    coalesce(
        {{ has_cover() }}
        or (not is_settled and ({{ is_undrawn_unreadable() }}
            or flags like '%has_conflict%' or reasons = 'conflicting_version' or has_legs)),
        false
    )
{%- endmacro %}

{# All that makes a settled row one of those. #}
{% macro has_cover() -%}
    (provision_amount > 0 or collateral_amount > 0 or guaranteed_amount > 0 or undrawn_amount > 0
    or netting_set is not null or is_exempt or is_mitigation_ignored)
{%- endmacro %}

{% macro is_undrawn_unreadable() %}coalesce(concat(',', unreadable_fields, ',') like '%,undrawn,%', false){% endmacro %}
