models:
  - name: int_shared_deals
    description: The deals that another source holds too, and whether a steward has said that they repeat it.

unit_tests:
  - name: repeated_deal
    description: >
      Of one deal in two sources, all but the least may be a copy. A ruling on a deal wins over one on its sources.
      One id for two counterparties is two deals, unless one counterparty may be the other.
    model: int_shared_deals
    given:
      - input: ref('stg_parts')
        rows:
          - {book_date: 2026-03-31, source: a, has_id_column: true}
          - {book_date: 2026-03-31, source: b, has_id_column: true}
          - {book_date: 2026-03-31, source: c, has_id_column: true}
      - input: ref('int_suspect_rows')
        rows:
          - &deal {book_date: 2026-03-31, source: a, exposure_id: A1, counterparty_no: 1, value: 70, rejections: '',
                   may_be_duplicate: true}
          - {<<: *deal, source: b, value: 60}
          - {<<: *deal, exposure_id: A2}
          - {<<: *deal, exposure_id: A2, source: c}
          - {<<: *deal, exposure_id: A3}
          - {<<: *deal, exposure_id: A3, source: c}
          - {<<: *deal, exposure_id: A4}
          - {<<: *deal, exposure_id: A4, source: b, counterparty_no: 2}
          - {<<: *deal, exposure_id: A5}
          - {<<: *deal, exposure_id: A5, source: b, counterparty_no: 3}
          - {<<: *deal, exposure_id: 00a6}
          - {<<: *deal, exposure_id: A6, source: b}
      - input: ref('int_duplicates')
        rows: []
      - input: ref('stg_candidates')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, candidate_no: 3}
      - input: ref('stg_deal_decisions')
        rows:
          - {book_date: 2026-03-31, source: a, other_source: c, ruling: repeats}
          - {book_date: 2026-03-31, source: c, other_source: a, ruling: prevails}
          - {book_date: 2026-03-31, source: a, other_source: c, deal: A3, ruling: distinct}
          - {book_date: 2026-03-31, source: c, other_source: a, deal: A3, ruling: distinct}
    expect:
      rows:
        - {exposure_id: A1, source: a, other_source: b, is_repeat: false}
        - {exposure_id: A2, source: a, other_source: c, is_repeat: true}
        - {exposure_id: A5, source: b, other_source: a, is_repeat: false}
        - {exposure_id: A6, source: b, other_source: a, is_repeat: false}
