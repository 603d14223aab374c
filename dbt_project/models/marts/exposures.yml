exposures:
  - name: api
    label: Questions and the API
    type: application
    description: The answers of `probant ask`, the HTTP API, the pages and MCP, with their evidence.
    owner: {name: Probant}
    depends_on:
      - ref('fct_exposures')
      - ref('fct_rows')
      - ref('fct_crr_contributions')
      - ref('fct_crr_counterparties')
      - ref('fct_ledger_entries')
      - ref('fct_shared_deals')
      - ref('fct_readings')
      - ref('fct_totals')
      - ref('fct_category_totals')
      - ref('fct_subject_totals')
      - ref('fct_memberships')
      - ref('fct_doubtful_rows')
      - ref('fct_quality')
      - ref('fct_large_exposures')
      - ref('fct_reconciliation')
      - ref('fct_rule_findings')
      - ref('dim_counterparties')
      - ref('dim_files')

  - name: committee_pack
    label: The committee pack
    type: dashboard
    description: What `probant report` and `probant corep` print for a date.
    owner: {name: Probant}
    depends_on:
      - ref('fct_category_totals')
      - ref('fct_subject_totals')
      - ref('fct_large_exposures')
      - ref('fct_crr_counterparties')
      - ref('fct_crr_contributions')
      - ref('fct_quality_summary')
      - ref('fct_rows')
      - ref('dim_files')
      - ref('fct_reconciliation')
      - ref('dim_counterparties')

  - name: sql_tables
    label: book.duckdb and the warehouse
    type: analysis
    description: The tables that SQL clients read, and that `probant publish` copies.
    owner: {name: Probant}
    depends_on:
      - ref('fct_exposures')
      - ref('fct_rejected_rows')
      - ref('fct_duplicate_rows')
      - ref('dim_counterparties')
