create table fct_quality as {{ model('fct_quality') }};
create table fct_quality_summary as {{ model('fct_quality_summary') }}
