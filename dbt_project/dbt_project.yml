name: probant
version: "1.0.0"
profile: probant

# Each path is given twice, so that dbt runs from this folder and from the repository's root.
model-paths: [models, dbt_project/models]
macro-paths: [macros, dbt_project/macros]
seed-paths: [seeds, dbt_project/seeds]
test-paths: [data_tests, dbt_project/data_tests]

on-run-start: "{{ probant.check_own_project() }}{{ probant.check_tables_are_current() }}{{ probant.prepare_spark() }}"

flags:
  send_anonymous_usage_stats: false

models:
  probant:
    staging:
      +materialized: view
    intermediate:
      +materialized: table
    marts:
      # `probant build` asks for `parquet`, whose files become the release.
      +materialized: "{{ env_var('PROBANT_MARTS', 'table') }}"
      +access: public
      +contract:
        enforced: true
      # Working tables between one mart and another. No release holds them.
      steps:
        +materialized: table
        +access: protected
        +contract:
          enforced: false
