models:
  - name: fct_rows
    description: >
      One row per raw row in the book of a date, with its fate and its readings. Evidence comes from here. Each optional
      field adds a column, as in fct_exposures; those of the policy begin with `field_`. A money field adds a second,
      NAME_amount, in the row's currency.
    columns: &row_columns
      - &book_date
        name: book_date
        data_type: date
        description: The reporting date of the book. Dates are never added together.
      - &source
        name: source
        data_type: string
        description: The source that delivered the file.
      - &part_no
        name: part_no
        data_type: int
        description: The table of a file within its delivery. See dim_files.
      - &line
        name: line
        data_type: int
        description: The physical line in the file, from 1.
      - name: status
        data_type: string
        description: kept, rejected or duplicate.
      - &reasons
        name: reasons
        data_type: string
        description: Why the row was left out, comma-separated. The seed `reasons` describes each. Empty if kept.
      - &flags
        name: flags
        data_type: string
        description: What cleaning noticed, comma-separated.
      - &score
        name: score
        data_type: decimal(5,4)
        description: 1 less the penalties of the flags, floored at 0.
      - &exposure_id
        name: exposure_id
        data_type: string
        description: The id of the deal, as text.
      - &counterparty_no
        name: counterparty_no
        data_type: int
        description: The counterparty within this date. Null for rows that name none.
      - &amount
        name: amount
        data_type: decimal(21,6)
        description: In the row's currency, after any scale.
      - &currency
        name: currency
        data_type: string
        description: An ISO 4217 code, or the text as typed if it is none.
      - &as_of
        name: as_of
        data_type: date
        description: The row's own date, else its delivery's.
      - &product
        name: product
        data_type: string
        description: A product code, or the text as typed.
      - &country
        name: country
        data_type: string
        description: "An ISO 3166 code or the text as typed: the row's own, else its counterparty's."
      - &sector
        name: sector
        data_type: string
        description: "A sector code or the text as typed: the row's own, else its counterparty's."
      - name: group_no
        data_type: int
        description: The top parent of the counterparty.
      - name: guarantor_no
        data_type: int
        description: The counterparty that guarantees the row.
      - name: collateral_issuer_no
        data_type: int
        description: The issuer of its collateral, within this date.
      - name: is_exempt
        data_type: boolean
        description: Whether the row is exempt from the large-exposure limit.
      - &rate
        name: rate
        data_type: decimal(16,9)
        description: Units of the row's currency per euro, at its delivery's date.
      - name: other_rate
        data_type: decimal(16,9)
        description: The rate of the other currency that a missing or contradicted one may be.
      - name: reporting_rate
        data_type: decimal(16,9)
        description: Units of the reporting currency per euro.
      - &value
        name: value
        data_type: decimal(18,2)
        description: amount × reporting_rate / rate, rounded half away from zero to the cent. Only kept rows count.
      - &low
        name: low
        data_type: decimal(18,2)
        description: The least that the row adds to a total.
      - &high
        name: high
        data_type: decimal(18,2)
        description: The most that the row adds to a total. Null if nothing bounds it.
      - name: unsure_fields
        data_type: string
        description: Fields whose true value may be another, comma-separated. A filter on one may or may not hold.
      - name: unreadable_fields
        data_type: string
        description: Fields that are blank because their cell could not be read, comma-separated.
      - name: unmapped_fields
        data_type: string
        description: Fields whose value maps to no code, comma-separated. It stays as typed, and may be any code.
      - name: winner_part_no
        data_type: int
        description: For a duplicate, the part of the row that won.
      - &winner_line
        name: winner_line
        data_type: int
        description: For a duplicate, the line of the row that won.
      - name: has_legs
        data_type: boolean
        description: Whether it may be a leg or tranche of a deal. Such duplicates may add to the row that won.
      - name: shared_with
        data_type: string
        description: Another source that holds the same deal, of which this row is or may be a copy.
      - name: is_lapsed
        data_type: boolean
        description: Whether a lapsed correction may be about this row. Its range holds that reading too.
      - name: is_corrected
        data_type: boolean
        description: Whether a correction applies to the row.
      - name: is_excluded
        data_type: boolean
        description: Whether a steward took the row out.
      - &is_mitigation_ignored
        name: is_mitigation_ignored
        data_type: boolean
        description: Whether a cover or exemption cell was negative, unreadable, incomplete or in another currency.
      - name: presence
        data_type: string
        description: "`sure` if the row is in the book under every reading, `possible` if under some, else `none`."
      - name: is_settled
        data_type: boolean
        description: Whether it is kept, is not negative and has one reading. The other rows that count are in fct_readings.

  - name: fct_readings
    description: >
      The rows of fct_rows that count under some reading and are not settled. Each numeric field adds NAME_low and
      NAME_high, in which a blank is 0 and null is no bound, and `rows_most` says how many deals the row may stand for.
    columns: *row_columns

  - name: fct_named_rows
    description: fct_rows with the file and the names that people read.

  - name: fct_rejected_rows
    description: One row per rejected row, with every reason that applies.
    columns:
      - *book_date
      - *source
      - &row_id
        name: row_id
        data_type: string
        description: The file's hash, its sheet and the line. Corrections name a row by it.
      - &file
        name: file
        data_type: string
        description: The file's name.
      - *line
      - *exposure_id
      - &counterparty
        name: counterparty
        data_type: string
        description: The reference name, else the name as typed.
      - *amount
      - *currency
      - *reasons
      - *low
      - *high

  - name: fct_duplicate_rows
    description: One row per duplicate, with the row that won.
    columns:
      - *book_date
      - *source
      - *row_id
      - *file
      - *line
      - *exposure_id
      - *counterparty
      - *value
      - *reasons
      - name: winner_row_id
        data_type: string
        description: The id of the row that won.
      - name: winner_file
        data_type: string
        description: The file of the row that won.
      - *winner_line

  - name: fct_doubtful_rows
    description: One row per row that widens a range, or whose cover was ignored.
    data_tests:
      - relationships:
          name: every_doubtful_row_leads_to_its_file
          arguments:
            column_name: "book_date || ':' || part_no || ':' || source"
            to: ref('dim_files')
            field: "book_date || ':' || part_no || ':' || source"
    columns:
      - *book_date
      - *source
      - *part_no
      - *line
      - *counterparty_no
      - *low
      - *high
      - *is_mitigation_ignored
      - name: is_undrawn_unreadable
        data_type: boolean
        description: Whether its undrawn amount cannot be read.

  - name: dim_files
    description: One row per table of a file in the book of a date.
    columns:
      - *book_date
      - *source
      - *part_no
      - name: delivery_id
        data_type: string
        description: The delivery, and its folder in the workspace.
      - name: delivery_date
        data_type: date
        description: Earlier than book_date where the source is carried forward.
      - *file
      - name: row_prefix
        data_type: string
        description: A row's id is this, then its line.
      - name: sla_days
        data_type: int
        description: The source's freshness SLA.

unit_tests:
  - name: each_row_has_its_readings
    description: A sure row adds its value; a doubtful one may add nothing; an unreadable one has no bound.
    model: fct_rows
    given:
      - input: ref('int_rows_judged')
        rows:
          - &row {feed_no: 1, part_no: 1, line: 2, rejections: '', amount: 10, value: 10, currency: EUR, reporting_rate: 1,
                  is_malformed: false, is_excluded: false, is_currency_contradicted: false, is_suspect: true}
          - {<<: *row, line: 3, amount: -10, value: -10}
          - {<<: *row, line: 4, rejections: invalid_date}
          - {<<: *row, line: 5, rejections: unreadable_amount, amount: null, value: null}
          - {<<: *row, line: 6, rejections: missing_currency, currency: null, value: null}
          - {<<: *row, line: 7, is_currency_contradicted: true, rival_rate: 1.25}
          - {<<: *row, line: 8, rejections: excluded, is_excluded: true}
          - {<<: *row, line: 9}
          - {<<: *row, line: 10, book_date: 2026-03-31, source: b, exposure_id: A1, counterparty_no: 1}
          - {<<: *row, line: 11, book_date: 2026-03-31, source: b, exposure_id: A2, counterparty_no: 1}
          - {<<: *row, line: 12, rate: 1}
          - {<<: *row, line: 13, is_name_disputed: true}
      - input: ref('int_duplicates')
        rows:
          - {feed_no: 1, part_no: 1, line: 9, duplicate_reason: superseded, is_owner_disputed: false}
      - {input: ref('int_shared_rows'), rows: []}
      - input: ref('int_shared_deals')
        rows:
          - {book_date: 2026-03-31, source: b, exposure_id: A1, counterparty_no: 1, is_repeat: false}
          - {book_date: 2026-03-31, source: b, exposure_id: A2, counterparty_no: 1, is_repeat: true}
      - input: ref('int_lapses')
        rows:
          - {feed_no: 1, part_no: 1, line: 12, amount: 50}
      - input: ref('int_dearest_rates')
        rows:
          - {feed_no: 1, rate: 0.8, reporting_rate: 1}
      - input: ref('stg_policy')
        rows:
          - {reporting_currency: EUR}
    expect:
      rows:
        - {line: 2, status: kept, low: 10, high: 10}
        - {line: 3, status: kept, low: -10, high: 0}
        - {line: 4, status: rejected, low: 0, high: 10}
        - {line: 5, status: rejected, low: 0, high: null}
        - {line: 6, status: rejected, low: 0, high: 12.5}
        - {line: 7, status: kept, low: 8, high: 10}
        - {line: 8, status: rejected, low: 0, high: 0}
        - {line: 9, status: duplicate, low: 0, high: 0}
        - {line: 10, status: kept, low: 0, high: 10}
        - {line: 11, status: duplicate, low: 0, high: 0}
        - {line: 12, status: kept, low: 10, high: 50}
        - {line: 13, status: kept, low: 0, high: 10}
