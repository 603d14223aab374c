models:
  - name: sector_mix
    description: An example. One row per reporting date and sector.
    columns:
      - name: reporting_date
        description: The date of the book.
        data_tests: [not_null]
      - name: sector
        description: Null for the rows that have none.
      - name: deals
        description: How many rows were kept.
      - name: exposure
        description: Their sum, in the reporting currency.
