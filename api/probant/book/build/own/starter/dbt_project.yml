name: bank
profile: probant

flags:
  send_anonymous_usage_stats: false
  require_ref_searches_node_package_before_root: true

vars:
  # Each model in models/rules, and what becomes of the rows that it lists:
  #   reject  they are left out, and the top of a range still holds them
  #   flag    they are kept, and the bottom of a range leaves them out
  #   off     nothing. Plain dbt still builds the model, to show what it would list.
  probant_rules:
    cancelled_deal: off
    matured_deal: off

models:
  bank:
    +materialized: table
    rules:
      +materialized: rule

# Probant's own unit tests check its code, not your data.
unit_tests:
  probant:
    +enabled: false
