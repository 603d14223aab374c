{# What a cell holds when it only says that there is nothing. #}

{% macro blanks() %}[-–—]+|n/a|n\.a\.?|unassigned|null|\(null\)|\(blank\){% endmacro %}

{% macro placeholders() %}|#n/a|{{ blanks() }}{% endmacro %}

{# What spreadsheets show for a value that they could not work out, in English, French and German. #}
{% macro error_cells() -%}
    #(n/a|nv|n/d)|#(null?|div/0|value|valeur|wert|ref|bezug|name|nom|num|nombre|zahl|spill|calc|error|uncalculated)[!?]|#{3,}|err:[0-9]{3}
{%- endmacro %}

{# More words are blank in an id than in a category, where 0, NA and "none" may be meant.
   A spreadsheet cuts a long id to 1.23457E+17, which many deals then share. #}
{% macro id_placeholders() -%}
    {{ placeholders() }}|[-–—_.?*/#]+|0+([.,]0+)?|-1|9{6,}|x{3,}|\\n|<null>|<na>|n\.?[acd]\.?|n/[cd]|nan|nil|none|tb[acd]|
    {#- #}{{ error_cells() }}|[0-9][.,][0-9]+e\+[0-9]{2}|
    {#- #}unknown|missing|blank|pending|undefined|not (available|applicable|assigned|known)|
    {#- #}inconnue?|aucune?|n[ée]ant|\(?vide\)?|sans objet|non (renseign[ée]e?|disponible|attribu[ée]e?)|
    {#- #}[àa] (compl[ée]ter|d[ée]finir|cr[ée]er|venir)|unbekannt|keine?|ohne|n\.v\.|k\.a\.|\(?leer\)?
{%- endmacro %}

{# A deal's id as another system may write it: in another case, or without the zeros that a spreadsheet drops. #}
{% macro loose_id(id) %}upper(case when {{ id }} like '0%' then trim(leading '0' from {{ id }}) else {{ id }} end){% endmacro %}

{# These name no counterparty, unless the reference list has one so called. #}
{% macro name_placeholders() -%}
    {{ id_placeholders() }}|diverse?s?|various|sundry|misc\.?|miscellaneous|
    {#- #}(unknown|various|sundry) (counterpart(y|ies)|clients?|customers?)|(clients?|tiers) (divers|inconnus?)|
    {#- #}idem|ditt?o|["〃]|contreparties? (diverses|inconnues?)
{%- endmacro %}
