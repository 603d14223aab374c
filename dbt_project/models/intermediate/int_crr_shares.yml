models:
  - name: int_crr_shares
    description: What the borrower and the guarantor each bear of one reading of a deal.

unit_tests:
  - name: a_guarantee_moves_to_its_guarantor
    description: Inside a group it counts once in exposure, and an exempt guarantor or row bears no net.
    model: int_crr_shares
    given:
      - input: ref('dim_counterparties')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, group_no: 1, is_exempt: false}
          - {book_date: 2026-03-31, counterparty_no: 2, group_no: 1, is_exempt: false}
          - {book_date: 2026-03-31, counterparty_no: 3, group_no: 3, is_exempt: false}
          - {book_date: 2026-03-31, counterparty_no: 4, group_no: 4, is_exempt: true}
      - input: ref('int_crr_readings')
        rows:
          - &reading {book_date: 2026-03-31, source: main, deal_part_no: 1, deal_line: 2, counterparty_no: 1, guarantor_no: 3,
                      is_value: true, is_exempt: false, is_guaranteed: true, gross_value: 100, exposure_value: 100,
                      secured_value: 10, moved_value: 60}
          - {<<: *reading, deal_line: 3, guarantor_no: 2}
          - {<<: *reading, deal_line: 4, guarantor_no: 4}
          - {<<: *reading, deal_line: 5, is_exempt: true}
    expect:
      rows:
        - {deal_line: 2, bearer_no: 1, exposure: 100, net: 30}
        - {deal_line: 2, bearer_no: 3, exposure: 60, net: 60}
        - {deal_line: 3, bearer_no: 1, exposure: 100, net: 30}
        - {deal_line: 3, bearer_no: 2, exposure: 0, net: 60}
        - {deal_line: 4, bearer_no: 1, exposure: 100, net: 30}
        - {deal_line: 4, bearer_no: 4, exposure: 60, net: 0}
        - {deal_line: 5, bearer_no: 1, exposure: 100, net: 0}
        - {deal_line: 5, bearer_no: 3, exposure: 60, net: 0}
