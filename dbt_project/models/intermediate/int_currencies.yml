models:
  - name: int_currencies
    description: The currency and rates that each pair of a currency cell and an amount's symbol gives.

unit_tests:
  - name: symbols_and_cells_settle_the_currency
    description: A bare $ agrees with any dollar, a symbol fills a blank, and another symbol contradicts the cell.
    model: int_currencies
    given:
      - input: ref('stg_exposures')
        rows:
          - {feed_no: 1, part_no: 1, currency: cad}
          - {feed_no: 1, part_no: 1, currency: null}
      - input: ref('int_amounts')
        rows:
          - {feed_no: 1, part_no: 1, symbol: $, symbol_code: USD, is_symbol_a_word: false}
          - {feed_no: 1, part_no: 1, symbol: £, symbol_code: GBP, is_symbol_a_word: false}
      - input: ref('stg_parts')
        rows:
          - {feed_no: 1, part_no: 1, delivery_date: 2026-03-31}
      - input: ref('spellings')
        rows:
          - {field: currency, spelling: cad, code: CAD}
          - {field: currency, spelling: $, code: USD}
          - {field: currency, spelling: £, code: GBP}
      - input: ref('stg_rates')
        rows: []
      - input: ref('stg_policy')
        rows:
          - {reporting_currency: EUR}
    expect:
      rows:
        - {typed_currency: cad, symbol: null, currency: CAD, is_currency_contradicted: false, is_currency_inferred: false}
        - {typed_currency: cad, symbol: $, currency: CAD, is_currency_contradicted: false, is_currency_inferred: false}
        - {typed_currency: cad, symbol: £, currency: CAD, is_currency_contradicted: true, is_currency_inferred: false}
        - {typed_currency: null, symbol: null, currency: null, is_currency_contradicted: false, is_currency_inferred: false}
        - {typed_currency: null, symbol: $, currency: USD, is_currency_contradicted: false, is_currency_inferred: true}
        - {typed_currency: null, symbol: £, currency: GBP, is_currency_contradicted: false, is_currency_inferred: true}
