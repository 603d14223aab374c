models:
  - name: fct_crr_contributions
    description: One row per deal with cover, an exemption or a rival version, and per counterparty that bears some of it.
    columns:
      - &book_date
        name: book_date
        data_type: date
        description: The reporting date of the book. Dates are never added together.
      - name: source
        data_type: string
        description: The source that delivered the file.
      - name: part_no
        data_type: int
        description: The table of a file within its delivery. See dim_files.
      - name: line
        data_type: int
        description: The physical line in the file, from 1.
      - &counterparty_no
        name: counterparty_no
        data_type: int
        description: The counterparty within this date. Null for rows that name none.
      - &gross
        name: gross
        data_type: decimal(28,2)
        description: The value of the kept rows borrowed, a negative row counting as 0.
      - &provisions
        name: provisions
        data_type: decimal(28,2)
        description: Provisions taken off it.
      - &collateral
        name: collateral
        data_type: decimal(28,2)
        description: What collateral takes out of the book.
      - &guarantees_received
        name: guarantees_received
        data_type: decimal(28,2)
        description: What moves to guarantors in other groups.
      - &exposure
        name: exposure
        data_type: decimal(28,2)
        description: "Before mitigation: gross, less provisions, plus guarantees given."
      - &exposure_low
        name: exposure_low
        data_type: decimal(28,2)
        description: The least that exposure can be.
      - &exposure_high
        name: exposure_high
        data_type: decimal(28,2)
        description: The most that exposure can be. Null if nothing bounds it.
      - &net
        name: net
        data_type: decimal(28,2)
        description: After collateral, substitution and exemptions.
      - &net_low
        name: net_low
        data_type: decimal(28,2)
        description: The least that net can be.
      - &net_high
        name: net_high
        data_type: decimal(28,2)
        description: The most that net can be. Null if nothing bounds it.

  - name: fct_crr_counterparties
    description: One row per date and counterparty, from gross to net.
    columns:
      - *book_date
      - *counterparty_no
      - *gross
      - *provisions
      - *collateral
      - *guarantees_received
      - *exposure
      - *exposure_low
      - *net
      - *net_low
      - name: exposure_high
        data_type: decimal(28,2)
        description: The most that exposure can be, leaving aside unbounded rows.
      - name: net_high
        data_type: decimal(28,2)
        description: The most that net can be, leaving aside unbounded rows.
      - name: is_exposure_unbounded
        data_type: boolean
        description: Whether nothing bounds exposure.
      - name: is_net_unbounded
        data_type: boolean
        description: Whether nothing bounds net.
      - name: has_only_bank_rows
        data_type: boolean
        description: Whether it has kept rows and all have the sector bank.

  - name: fct_large_exposures
    description: One row per date and group, against the limit of CRR 395(1). Empty for a date with no Tier 1.
    data_tests:
      - unique:
          name: fct_large_exposures_has_its_grain
          arguments: {column_name: "book_date || ':' || group_no"}
    columns:
      - *book_date
      - name: group_no
        data_type: int
        description: The top parent, which heads the group.
      - *gross
      - *provisions
      - *collateral
      - *guarantees_received
      - *exposure
      - *exposure_low
      - *net
      - *net_low
      - *exposure_high
      - *net_high
      - name: non_bank_net
        data_type: decimal(28,2)
        description: The part of net that members other than banks bear.
      - name: guarantees_given
        data_type: decimal(28,2)
        description: What the group guarantees on other groups' rows.
      - name: exempt
        data_type: decimal(28,2)
        description: What exemptions take off.
      - name: limit_rule
        data_type: string
        description: general, institution or gsii.
      - name: limit_amount
        data_type: decimal(28,4)
        description: The limit, unrounded.
      - name: status
        data_type: string
        description: within, breach or undetermined.
      - name: room
        data_type: decimal(28,4)
        description: The limit less net.
      - name: non_bank_room
        data_type: decimal(28,4)
        description: The room for a deal with a member that is no bank.
      - name: room_low
        data_type: decimal(28,4)
        description: The least that room can be. Null if nothing bounds it.
      - name: non_bank_room_low
        data_type: decimal(28,4)
        description: The least that it can be.
      - name: room_high
        data_type: decimal(28,4)
        description: The most that room can be.
      - name: non_bank_room_high
        data_type: decimal(28,4)
        description: The most that it can be.
      - name: is_large
        data_type: boolean
        description: Whether exposure reaches 10 % of Tier 1 (CRR 392).
      - name: may_be_large
        data_type: boolean
        description: Whether only its range does.
      - name: is_reportable
        data_type: boolean
        description: Whether it is not large, yet reaches EUR 300 m (CRR 394(1)).

unit_tests:
  - name: rival_readings_make_one_range
    description: A deal's readings bound its share, and a bearer that one of them leaves out may bear nothing.
    model: fct_crr_contributions
    given:
      - input: ref('int_crr_shares')
        rows:
          - &share {book_date: 2026-03-31, source: main, deal_part_no: 1, deal_line: 2, bearer_no: 1, is_guarantor: false,
                    has_rivals: true, net: 100, net_low: 100, net_high: 100}
          - {<<: *share, net: 0, net_low: 70, net_high: 70}
          - {<<: *share, bearer_no: 2, is_guarantor: true, net: 0, net_low: 30, net_high: 30}
          - {<<: *share, deal_line: 5, has_rivals: false}
    expect:
      rows:
        - {line: 2, counterparty_no: 1, net: 100, net_low: 70, net_high: 100}
        - {line: 2, counterparty_no: 2, net: 0, net_low: 0, net_high: 30}
        - {line: 5, counterparty_no: 1, net: 100, net_low: 100, net_high: 100}

  - name: large_from_a_tenth_and_over_from_a_quarter
    description: Equal to the limit is within, and a range across it is undetermined.
    model: fct_large_exposures
    given:
      - input: ref('stg_books')
        rows:
          - {book_date: 2026-03-31, tier1: 400000000, is_reporter_gsii: false}
      - input: ref('stg_policy')
        rows:
          - {reporting_currency: EUR}
      - input: ref('stg_rates')
        rows:
          - {delivery_date: 2026-03-31, currency: EUR, rate: 1}
      - input: ref('dim_counterparties')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, sector: corporate, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 2, sector: corporate, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 3, sector: corporate, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 4, sector: corporate, is_gsii: false}
      - input: ref('fct_memberships')
        rows:
          - {book_date: 2026-03-31, level: group, subject_no: 1, counterparty_no: 1, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 2, counterparty_no: 2, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 3, counterparty_no: 3, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 4, counterparty_no: 4, is_certain: true}
      - input: ref('fct_crr_counterparties')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, exposure: 39999999.99, exposure_high: 40000000, net: 39999999.99, net_low: 39999999.99, net_high: 40000000}
          - {book_date: 2026-03-31, counterparty_no: 2, exposure: 100000000, exposure_high: 100000000, net: 100000000, net_low: 100000000, net_high: 100000000}
          - {book_date: 2026-03-31, counterparty_no: 3, exposure: 100000000.01, exposure_high: 100000000.01, net: 100000000.01, net_low: 100000000.01, net_high: 100000000.01}
          - {book_date: 2026-03-31, counterparty_no: 4, exposure: 40000000, exposure_high: 120000000, net: 40000000, net_low: 40000000, net_high: 120000000}
    expect:
      rows:
        - {group_no: 1, is_large: false, may_be_large: true, status: within}
        - {group_no: 2, is_large: true, may_be_large: false, status: within}
        - {group_no: 3, is_large: true, may_be_large: false, status: breach}
        - {group_no: 4, is_large: true, may_be_large: false, status: undetermined}

  - name: banks_and_gsiis_have_limits_of_their_own
    description: A bank's group has EUR 150 m while its non-banks stay within 25 %. Between G-SIIs it is 15 %.
    model: fct_large_exposures
    given:
      - input: ref('stg_books')
        rows:
          - {book_date: 2026-03-31, tier1: 400000000, is_reporter_gsii: true}
      - input: ref('stg_policy')
        rows:
          - {reporting_currency: EUR}
      - input: ref('stg_rates')
        rows:
          - {delivery_date: 2026-03-31, currency: EUR, rate: 1}
      - input: ref('dim_counterparties')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, sector: bank, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 2, sector: bank, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 3, sector: corporate, is_gsii: false}
          - {book_date: 2026-03-31, counterparty_no: 4, sector: bank, is_gsii: true}
      - input: ref('fct_memberships')
        rows:
          - {book_date: 2026-03-31, level: group, subject_no: 1, counterparty_no: 1, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 2, counterparty_no: 2, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 2, counterparty_no: 3, is_certain: true}
          - {book_date: 2026-03-31, level: group, subject_no: 4, counterparty_no: 4, is_certain: true}
      - input: ref('fct_crr_counterparties')
        rows:
          - {book_date: 2026-03-31, counterparty_no: 1, exposure: 140000000, exposure_high: 140000000, net: 140000000, net_low: 140000000, net_high: 140000000}
          - {book_date: 2026-03-31, counterparty_no: 3, exposure: 110000000, exposure_high: 110000000, net: 110000000, net_low: 110000000, net_high: 110000000}
          - {book_date: 2026-03-31, counterparty_no: 4, exposure: 70000000, exposure_high: 70000000, net: 70000000, net_low: 70000000, net_high: 70000000}
    expect:
      rows:
        - {group_no: 1, limit_rule: institution, limit_amount: 150000000, status: within}
        - {group_no: 2, limit_rule: general, limit_amount: 100000000, status: breach}
        - {group_no: 4, limit_rule: gsii, limit_amount: 60000000, status: breach}
