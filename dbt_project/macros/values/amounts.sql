{#
    The grammar of amounts. `probant load` renders these same macros, so there is no other.

    An amount is a number inside a frame: "(EUR 1.234,5 k)" is the number "1.234,5" in the frame "(eur#k)".
    A number that can be read only one way is read that way. `decimal_mark` ('.', ',' or 'mixed') settles the rest,
    which all look like 1,234 or 1.234.
#}

{# decimal(21, 6), times `scale`; null if unreadable, or 10^15 or more. #}
{% macro read_amount(text, decimal_mark, scale) %}
    cast(case
        when {{ text }} is null then null
        when {{ scale }} = 1 and {{ is_quick_amount(text) }} then {{ quick_value(text) }}
        {%- set simple = '([0-9]{1,12}|[1-9][0-9]{0,2}(( [0-9]{3}){1,3}|(,[0-9]{3}){2,3}|,[0-9]{3}\\.[0-9]{2}))' %}
        when {{ scale }} = 1 and {{ matches(text, '[€$£] ?' ~ simple ~ '(\\.[0-9]{2})?|' ~ simple ~ ' ?[€$£]') }}
            then try_cast({{ replace_all(text, '[^0-9.]', '') }} as decimal(18, 6))
        else {{ scaled_amount(amount_literal(text, decimal_mark), scale) }}
    end as decimal(21, 6))
{% endmacro %}


{# The commonest shapes, which read one way whatever the column's mark. #}
{% macro is_quick_amount(text) -%}
    {{ matches(text, '-?(' ~ [
        '[0-9]{1,12}(\\.[0-9]{1,2}|\\.[0-9]{4,6})?',
        '[1-9][0-9]{0,2}((,[0-9]{3}){1,3}\\.[0-9]{1,2}|(,[0-9]{3}){2,3})',
        '([0-9]{1,12}|[1-9][0-9]{0,2}( [0-9]{3}){1,3})(,[0-9]{1,2})?',
        '[1-9][0-9]{0,2}((\\.[0-9]{3}){1,3},[0-9]{1,2}|(\\.[0-9]{3}){2,3})',
    ] | join('|') ~ ')') }}
{%- endmacro %}


{# decimal(18, 6), only for a text that is known to have one of those shapes: no pattern is tried again. #}
{% macro quick_value(text) %}
    try_cast(case
        when {{ text }} like '%,%' then case
            when {{ text }} like '%,___%' then replace({{ text }}, ',', '')
            else replace(replace(replace({{ text }}, ' ', ''), '.', ''), ',', '.')
        end
        when {{ text }} like '%.%.%' then replace({{ text }}, '.', '')
        when {{ text }} like '% %' then replace({{ text }}, ' ', '')
        else {{ text }}
    end as decimal(18, 6))
{% endmacro %}


{# The same for any text, and null for another shape. #}
{% macro quick_amount(text) %}case when {{ is_quick_amount(text) }} then {{ quick_value(text) }} end{% endmacro %}


{# The currency written in an amount, in lower case as in the `spellings` seed, or null. #}
{% macro amount_symbol(text) %}
    case
        when {{ text }} is null or {{ matches(text, '[-+0-9., ]*') }} then null
        when {{ matches(text, '[-0-9., ]*[€$£][-0-9., ]*') }} then {{ captured(text, '[€$£]', 0) }}
        else {% call let('v_words', amount_words(amount_frame(tidy_value(text)))) %}
            coalesce(
                nullif({{ captured('v_words', frame_pattern(), 4) }}, ''),
                nullif({{ captured('v_words', frame_pattern(), 2) }}, '')
            )
        {% endcall %}
    end
{% endmacro %}


{# What an amount says of its column's decimal mark: '.', ',', 'open' if the mark would change it, or null. #}
{% macro decimal_mark_shown(text) %}
    case
        when {{ text }} is null or {{ matches(text, '[^.,．，]*') }} then null
        when {{ matches(text, '-?([0-9]+|[1-9][0-9]{0,2}(,[0-9]{3})+)\\.[0-9]{1,2}') }} then '.'
        when {{ matches(text, '-?([0-9]+|[1-9][0-9]{0,2}(( [0-9]{3})+|(\\.[0-9]{3})+)),[0-9]{1,2}') }} then ','
        else {% call let('v_tidy', tidy_value(text)) %}{% call let('v_number', amount_piece('v_tidy', 2)) %}
            case
                when not {{ matches(amount_words(amount_frame('v_tidy')), frame_pattern()) }} then null
                when {{ matches('v_number', '[^.,]*') }} then null
                when {{ has_two_readings('v_number', 'v_tidy') }} then 'open'
                when {{ matches('v_number', number_pattern('.')) }} and instr(v_number, '.') > 0 then '.'
                when {{ matches('v_number', number_pattern(',')) }} and instr(v_number, ',') > 0 then ','
                when {{ matches('v_number', number_pattern('.')) }} then '.'
                when {{ matches('v_number', number_pattern(',')) }} then ','
            end
        {% endcall %}{% endcall %}
    end
{% endmacro %}


{# The amount as a literal that a cast takes, such as -1234.5e3, or null. #}
{% macro amount_literal(text, decimal_mark) %}
    {% call let('v_tidy', tidy_value(text)) %}
    {% call let('v_frame', amount_frame('v_tidy')) %}
        {{ amount_sign('v_frame') }}
        || {{ plain_number('v_tidy', decimal_mark) }}
        || 'e' || cast(
            {{ amount_power(amount_words('v_frame')) }}
            - case when {{ is_in_minor_units(text) }} then 2 else 0 end
            + coalesce(try_cast({{ amount_piece('v_tidy', 3) }} as integer), 0) as string
        )
    {% endcall %}
    {% endcall %}
{% endmacro %}


{% macro scaled_amount(literal, scale) %}
    {% call let('v_literal', literal) %}
        case
            when abs(try_cast(v_literal as double)) < 1e-15 then cast(0 as decimal(21, 6))
            when {{ scale }} = 1 and abs(try_cast(v_literal as double)) < 1e11 and length(v_literal) < 19
                then cast(try_cast(v_literal as decimal(18, 6)) as decimal(21, 6))
            when abs(try_cast(v_literal as double) * {{ scale }}) < 2e15
                then try_cast(try_cast(v_literal as decimal(32, 16)) * {{ scale }} as decimal(21, 6))
        end
    {% endcall %}
{% endmacro %}


{# 1: what precedes the number; 2: the number; 3: its exponent; 4: what follows. "100.-" is a round 100. #}
{% macro amount_piece(tidy, piece) %}
    {%- set before = '((?:[a-z]\\.|[^0-9.,#])*)' -%}
    {%- set number = '([.,]?[0-9](?:[0-9.,’ ]*[0-9])?)' -%}
    {{ captured(tidy, '^' ~ before ~ number ~ '(?:e([-+]?[0-9]{1,3})|[.,]-{0,2})?([^0-9#]*)$', piece) }}
{%- endmacro %}


{% macro amount_frame(tidy) %}
    replace({{ amount_piece(tidy, 1) }} || '#' || {{ amount_piece(tidy, 4) }}, ' ', '')
{%- endmacro %}


{% macro amount_sign(frame) %}
    case {{ replace_all(frame, '[^-+()#]', '') }}
        when '#' then '' when '+#' then '' when '#+' then ''
        when '-#' then '-' when '#-' then '-' when '(#)' then '-'
    end
{%- endmacro %}


{# A frame without its signs. TEUR is the German for k€, and a minor unit stands for its currency. #}
{% macro amount_words(frame) %}
    {%- set words = {'teur': 'keur', 't€': 'k€', 'gbx': 'gbp', 'zac': 'zar', 'ila': 'ils', 'usc': 'usd'} %}
    {{ 'replace(' * words | length }}{{ replace_all(frame, '[-+()]|^’', '') }}
    {%- for typed, meant in words.items() %}, '{{ typed }}', '{{ meant }}'){% endfor %}
{%- endmacro %}


{# Only its case tells GBp from GBP. #}
{% macro is_in_minor_units(text) %}{{ matches(text, '(?s).*(GBp|USd|(?i:gbx|zac|ila|usc)).*') }}{% endmacro %}


{# Each power of ten, then its words. #}
{% macro magnitudes() %}
    9 milliards?|milliarden?|billions?|mrds?|mds?|mld|bln|bn|b
    7 crores?
    6 millionen|millions?|mio|mln|mn|mm|m
    5 lakhs?|lacs?
    3 thousands?|milliers?|tausend|mille|tsd|k
{% endmacro %}


{# Groups: 1 a magnitude and 2 a currency before the number; 3 a magnitude and 4 a currency after it. #}
{% macro frame_pattern() -%}
    {%- set magnitude = magnitudes().split()[1::2] | join('|') -%}
    {%- set currency = '(?:us|usd|ca|can|au|nz|hk|sg|mx|nt|[acrs])\\$|\\$(?:us|ca|au)|(?:jp|cn)¥|\\p{Sc}'
        ~ '|euros?|dollars?|pounds?|livres?|rupees?|yens?|yuan|franken|eur\\.|s?fr\\.|rs\\.?|k[cč]|z[lł]|ft|[a-z]{3}' -%}
    ^(?:([km])?({{ currency }}))?#(?:({{ magnitude }})\.?(?:de|d’)??)?({{ currency }})?$
{%- endmacro %}


{# The power of ten that a frame's words stand for; null if they are not an amount's words. #}
{% macro amount_power(words) %}
    {% call let('v_words', words) %}
        case
            when v_words = '#' then 0
            when not {{ matches('v_words', frame_pattern()) }} then null
            {#- Two currencies agree only as in "$100 CAD". #}
            when {{ captured('v_words', frame_pattern(), 2) }} != '' and {{ captured('v_words', frame_pattern(), 4) }} != ''
                and not {{ matches('v_words', '\\$#.*d|€#.*eur|£#.*gbp') }} then null
            else {% call let('v_magnitude', captured('v_words', frame_pattern(), 1) ~ ' || ' ~ "'#'" ~ ' || ' ~ captured('v_words', frame_pattern(), 3)) %}
                case
                    when v_magnitude = '#' then 0
                    when v_magnitude = 'k#' then 3
                    when v_magnitude = 'm#' then 6
                    {%- for power, spellings in magnitudes().split() | batch(2) %}
                    when {{ matches('v_magnitude', '#(' ~ spellings ~ ')') }} then {{ power }}
                    {%- endfor %}
                end
            {% endcall %}
        end
    {% endcall %}
{% endmacro %}


{# A well-grouped number whose decimal mark, if it has one, is `mark`. #}
{% macro number_pattern(mark) %}
    {%- set other = ',' if mark == '.' else '\\.' -%}
    {%- set indian = '|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}' if mark == '.' else '' -%}
    {%- set grouped = '[1-9][0-9]{0,2}((' ~ other ~ '[0-9]{3})+|( [0-9]{3})+|(’[0-9]{3})+)' -%}
    ([0-9]*|{{ grouped }}{{ indian }})([{{ mark }}][0-9]+)?
{%- endmacro %}


{% macro has_two_readings(number, tidy) -%}
    ({{ matches(number, '[1-9][0-9]{0,2}[.,][0-9]{3}') }} and {{ amount_piece(tidy, 3) }} = '')
{%- endmacro %}


{# The number in digits and a point, or null if it is badly grouped. #}
{% macro plain_number(tidy, decimal_mark) %}
    {% call let('v_number', amount_piece(tidy, 2)) %}
        case
            when v_number = '' then null
            when {{ has_two_readings('v_number', tidy) }} and instr(v_number, {{ decimal_mark }}) = 0
                then {{ replace_all('v_number', '[.,]', '') }}
            when {{ matches('v_number', '[0-9]*[.,][0-9]+') }} then '0' || replace(v_number, ',', '.')
            when {{ matches('v_number', number_pattern('.')) }} then {{ replace_all('v_number', '[, ’]', '') }}
            when {{ matches('v_number', number_pattern(',')) }}
                then replace({{ replace_all('v_number', '[. ’]', '') }}, ',', '.')
        end
    {% endcall %}
{% endmacro %}


{# The currencies that a bare $ may stand for. #}
{% macro dollar_currencies() -%}
    USD|AUD|BBD|BMD|BND|BSD|BZD|CAD|FJD|GYD|HKD|JMD|KYD|LRD|NAD|NZD|SBD|SGD|SRD|TTD|TWD|XCD
{%- endmacro %}
