models:
  - name: int_rows_judged
    description: Each raw row with its value, its reasons for rejection and its own flags.

unit_tests:
  - name: missing_counterparty
    description: A row that names nobody is rejected, and a sound one is not.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - &sound {line: 2, counterparty_no: 1, amount: 10, currency: EUR, rate: 1, reporting_rate: 1,
                    as_of: 2026-03-30, delivery_date: 2026-03-31, is_currency_unknown: false}
          - {<<: *sound, line: 3, counterparty_no: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 2, rejections: ''}
        - {line: 3, rejections: missing_counterparty}

  - name: own_rule
    description: A rule of the bank's own rejects a row, or only flags it.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, is_rule_rejected: true}
          - {<<: *sound, line: 4, is_rule_flagged: true}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: own_rule, own_flags: ''}
        - {line: 4, rejections: '', own_flags: rule_flagged}

  - name: unreadable_amount
    description: A row with no number is rejected, as is one too large to convert.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, amount: null}
          - {<<: *sound, line: 4, amount: 900000000000000, currency: XAU, rate: 0.0004}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: unreadable_amount}
        - {line: 4, rejections: unreadable_amount}

  - name: missing_currency
    description: A row with no currency is rejected for that alone, though it has no rate either.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, currency: null, rate: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: missing_currency}

  - name: unknown_currency
    description: A code that ISO does not list is rejected for that alone.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, currency: QQZ, is_currency_unknown: true, rate: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: unknown_currency}

  - name: currency_conflict
    description: By default a symbol that contradicts the column rejects the row.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, is_currency_contradicted: true}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: currency_conflict}

  - name: invalid_date
    description: A date that could not be read rejects the row.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, as_of: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: invalid_date}

  - name: future_date
    description: A day after the reporting date rejects the row; that very day does not.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, as_of: 2026-04-01}
          - {<<: *sound, line: 4, as_of: 2026-03-31}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: future_date}
        - {line: 4, rejections: ''}

  - name: no_rate
    description: A real currency needs its own rate and the reporting currency's.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, currency: KES, rate: null}
          - {<<: *sound, line: 4, currency: USD, rate: 1.25, reporting_rate: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: no_rate}
        - {line: 4, rejections: no_rate}

  - name: malformed_line
    description: A line with more fields than its header is rejected.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, is_malformed: true}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: malformed_line}

  - name: likely_total
    description: A line that may be a total is flagged, and is left out if it probably is one.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, total_doubt: likely}
          - {<<: *sound, line: 4, total_doubt: possible}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: likely_total, own_flags: possible_total}
        - {line: 4, rejections: '', own_flags: possible_total}

  - name: excluded
    description: A steward's exclusion takes the row out.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, is_excluded: true}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, rejections: excluded}

  - name: every_reason_is_given
    description: A row carries each reason that applies.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, counterparty_no: null, amount: null, as_of: null}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {rejections: "missing_counterparty,unreadable_amount,invalid_date"}

  - name: trusting_the_column_keeps_the_row_at_a_price
    description: With trust_column a conflict is a flag, and penalties add up.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, is_currency_contradicted: true, amount: -5}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: true, currency_doubtful_penalty: 0.2, negative_amount_penalty: 0.1}
    expect:
      rows:
        - {rejections: '', own_flags: "negative_amount,currency_doubtful", own_penalty: 0.3}

  - name: ties_round_away_from_zero
    description: Half a cent goes away from zero, converted or not, and no float is involved.
    model: int_rows_judged
    given:
      - input: ref('int_rows_checked')
        rows:
          - {<<: *sound, line: 3, amount: 0.02, rate: 0.8}
          - {<<: *sound, line: 4, amount: -0.02, rate: 0.8}
          - {<<: *sound, line: 5, amount: 0.005}
          - {<<: *sound, line: 6, amount: '90071992547409.93'}
      - input: ref('stg_policy')
        rows:
          - {trusts_currency_column: false}
    expect:
      rows:
        - {line: 3, value: 0.03}
        - {line: 4, value: -0.03}
        - {line: 5, value: 0.01}
        - {line: 6, value: '90071992547409.93'}
