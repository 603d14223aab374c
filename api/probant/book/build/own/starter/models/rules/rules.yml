models:
  - name: cancelled_deal
    description: An example, to reject. The deal is in seeds/cancellations.csv.
  - name: matured_deal
    description: An example, to flag. The deal has ended, and still has a balance.

unit_tests:
  - name: a_deal_is_cancelled_in_its_own_source_only
    model: cancelled_deal
    given:
      - input: ref('rows_to_check')
        rows:
          - {source: loans, row_id: a, deal: L1}
          - {source: treasury, row_id: b, deal: L1}
      - input: ref('cancellations')
        rows:
          - {source: loans, deal: L1, ticket: T7}
    expect:
      rows:
        - {row_id: a, reason: cancelled under ticket T7}

  - name: a_deal_has_matured_from_the_day_after
    model: matured_deal
    given:
      - input: ref('rows_to_check')
        rows:
          - {row_id: a, reporting_date: 2026-03-31, maturity_date: 2026-03-30, exposure: 10}
          - {row_id: b, reporting_date: 2026-03-31, maturity_date: 2026-03-31, exposure: 10}
    expect:
      rows:
        - {row_id: a, reason: matured on 2026-03-30}
