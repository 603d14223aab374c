models:
  - name: int_duplicates
    description: The rows that share a duplicate key, with the one that won and what their versions could be worth.

unit_tests:
  - name: exact_copy
    description: Of two equal rows the last line is kept. The same id under another name is another deal.
    model: int_duplicates
    given:
      - &no_candidates {input: ref('stg_candidates'), rows: []}
      - &no_decisions {input: ref('stg_deal_decisions'), rows: []}
      - input: ref('int_suspect_rows')
        rows:
          - &deal {feed_no: 1, part_no: 1, line: 2, exposure_id: A1, counterparty_no: 1, amount: 10, value: 10,
                   currency: EUR, as_of: 2026-03-30, own_penalty: 0, rejections: '', cells: same, is_excluded: false,
                   may_be_duplicate: true, duplicate_key: "[exposure_id, counterparty]"}
          - {<<: *deal, line: 3}
          - {<<: *deal, line: 4, counterparty_no: 2}
    expect:
      rows:
        - {line: 2, duplicate_reason: exact_copy, winner_line: 3, has_conflict: false}
        - {line: 3, duplicate_reason: null, winner_line: null, has_conflict: false}

  - name: superseded
    description: The latest date wins, wherever it stands, and leaves no doubt.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - *deal
          - {<<: *deal, line: 3, as_of: 2026-03-01, amount: 99, value: 99}
    expect:
      rows:
        - {line: 2, duplicate_reason: null, has_conflict: false}
        - {line: 3, duplicate_reason: superseded, has_conflict: false}

  - name: conflicting_version
    description: On one date the better score wins, and either version may be the true one.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - *deal
          - {<<: *deal, line: 3, amount: 30, value: 30, own_penalty: 0.1}
    expect:
      rows:
        - {line: 2, duplicate_reason: null, has_conflict: true, versions_low: 10, versions_high: 30}
        - {line: 3, duplicate_reason: conflicting_version, has_conflict: false, versions_low: 10, versions_high: 30}

  - name: legs_may_add_up
    description: Versions in two currencies may be the legs of one deal. A copy of a leg counts once.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - *deal
          - {<<: *deal, line: 3}
          - {<<: *deal, line: 4, currency: USD, amount: 25, value: 20}
    expect:
      rows:
        - {line: 2, disputed_fields: currency, versions_high: 30}
        - {line: 3, disputed_fields: currency, versions_high: 30}
        - {line: 4, disputed_fields: currency, versions_high: 30}

  - name: a_blank_key_drops_nothing
    description: A row with no id that repeats an earlier one in every cell is only flagged.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - *deal
          - {<<: *deal, line: 3, exposure_id: null, cells: twin}
          - {<<: *deal, line: 4, exposure_id: null, cells: twin}
          - {<<: *deal, line: 5, exposure_id: null, cells: other}
    expect:
      rows:
        - {line: 3, duplicate_reason: null, is_possible_duplicate: false}
        - {line: 4, duplicate_reason: null, is_possible_duplicate: true}

  - name: a_rejected_version_never_wins
    description: It does put the kept version in doubt.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - *deal
          - {<<: *deal, line: 3, as_of: 2026-03-31, amount: null, value: null, rejections: unreadable_amount}
    expect:
      rows:
        - {line: 2, duplicate_reason: null, has_rejected_version: true}

  - name: tranches_may_add_up
    description: Equal amounts are no copy where an unmapped cell differs, and an older row may be a tranche too.
    model: int_duplicates
    given:
      - *no_candidates
      - *no_decisions
      - input: ref('int_suspect_rows')
        rows:
          - {<<: *deal, other: A}
          - {<<: *deal, line: 3, other: B}
          - {<<: *deal, line: 4, other: C, as_of: 2026-03-20}
          - {<<: *deal, line: 5, other: C, as_of: 2026-03-10, amount: 99, value: 99}
    expect:
      rows:
        - {line: 2, duplicate_reason: conflicting_version, has_legs: true, versions_low: 10, versions_high: 30}
        - {line: 3, duplicate_reason: null, has_legs: true, versions_low: 10, versions_high: 30}
        - {line: 4, duplicate_reason: superseded, has_legs: true, versions_low: 10, versions_high: 30}
        - {line: 5, duplicate_reason: superseded, has_legs: false, versions_low: 10, versions_high: 30}

  - name: a_steward_says_legs_or_versions
    description: Legs each count, and versions never add up. A ruling on a deal wins over one on its source.
    model: int_duplicates
    given:
      - *no_candidates
      - input: ref('stg_deal_decisions')
        rows:
          - {book_date: 2026-03-31, source: a, ruling: legs}
          - {book_date: 2026-03-31, source: a, ruling: distinct}
          - {book_date: 2026-03-31, source: a, deal: A2, ruling: versions}
      - input: ref('int_suspect_rows')
        rows:
          - &leg {<<: *deal, book_date: 2026-03-31, source: a, other: A}
          - {<<: *leg, line: 3, other: B}
          - {<<: *leg, line: 4, exposure_id: A2}
          - {<<: *leg, line: 5, exposure_id: A2, other: B}
          - {<<: *leg, line: 6, exposure_id: null}
          - {<<: *leg, line: 7, exposure_id: null}
    expect:
      rows:
        - {line: 4, duplicate_reason: exact_copy, has_legs: false, is_possible_duplicate: false}
        - {line: 5, duplicate_reason: null, has_legs: false, is_possible_duplicate: false}
        - {line: 6, duplicate_reason: null, has_legs: false, is_possible_duplicate: false}
        - {line: 7, duplicate_reason: null, has_legs: false, is_possible_duplicate: false}

  - name: one_id_under_like_names
    description: If the two names are one counterparty's, the rows are one deal. The greater may then add nothing.
    model: int_duplicates
    given:
      - *no_decisions
      - input: ref('stg_candidates')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 2, candidate_no: 1}
      - input: ref('int_suspect_rows')
        rows:
          - *leg
          - {<<: *leg, line: 3, counterparty_no: 2}
          - {<<: *leg, line: 4, counterparty_no: 3}
    expect:
      rows:
        - {line: 3, duplicate_reason: null, is_possible_duplicate: true}
