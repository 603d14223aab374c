{% from 'macros.sql' import members %}
{% call members(book) %}level = {{ bind(level) }} and subject_no in ({{ numbers | numbers }}){% endcall %}
