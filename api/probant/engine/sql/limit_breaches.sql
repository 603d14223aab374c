{% from 'macros.sql' import is_picked %}
{% set level = bind(level) %}
select *, count(*) filter (status = 'breach') over () as breaches, count(*) over () as matches
from fct_subject_totals as subjects
where level = {{ level }} and status != 'within' and {{ is_picked(scope, level, 'subjects.subject_no') }}
-- Where the list is cut, a breach is never what goes.
order by status = 'breach' desc, value desc, name, subject_no
limit {{ [n] | numbers }}
