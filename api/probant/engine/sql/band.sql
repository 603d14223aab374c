{# Bounds that should hold the middle of a field, from a sample of the rows. None for a small sample. #}
select quantile_disc(t.{{ field.column }}, [0.47, 0.53]) as band
from (from fct_rows using sample {{ percent }}% (system, 1)) as t
where {{ scope.scope.tests(scope.source('settled')).sure }}
having count(*) >= {{ fewest }}
