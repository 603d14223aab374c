{% if rule == 'large_exposure' %}select group_no as no from fct_large_exposures where status = 'breach'
{% else %}select subject_no as no from fct_subject_totals where level = {{ bind(rule) }} and status = 'breach'{% endif %}
