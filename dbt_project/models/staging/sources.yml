sources:
  - name: prepared
    description: >
      What `probant build` lays out before dbt runs, for the reporting dates that need building. For plain dbt, every
      date of the workspace or, with none, the small demo book in dbt_project/demo.
    config:
      external_location: >-
        {% if env_var('PROBANT_RAW', '') or target.name in ('duckdb', 'spark') -%}
        read_parquet('{{ env_var('PROBANT_RAW', 'demo') }}/{name}.parquet', hive_partitioning=false)
        {%- else %}(from prepared.{name}){% endif %}
    tables:
      - name: exposures
        description: >
          Every raw row, as text, with its physical line. A feed is one delivery in the book of one date: a source
          that is carried forward feeds several books.
        config:
          external_location: >-
            {% if env_var('PROBANT_RAW', '') or target.name in ('duckdb', 'spark') -%}
            read_parquet('{{ env_var('PROBANT_RAW', 'demo') }}/exposures/*/*.parquet', hive_partitioning=true)
            {%- else %}(from prepared.exposures){% endif %}
      - name: parts
        description: >
          Each table of each file of a feed, with the conventions that `probant load` settled for it. It is as fresh as
          the oldest delivery in the latest book.
        config:
          loaded_at_query: >-
            select cast(min(delivery_date) as timestamp) from {{ this }} group by book_date order by book_date desc limit 1
          freshness:
            warn_after: {count: "{{ var('probant_fresh_days', 45) | as_number }}", period: day}
      - name: conventions
        description: >
          What `probant load` settled for a part's signs, credits, units and codes: where the cell is, and what
          each value multiplies money by. A field of money whose header has a scale of its own has that as its factor.
      - name: policy
        description: One row. The reporting currency, the cleaning choices and the penalty of each flag.
      - name: books
        description: One row per reporting date, with the limits that apply on it and the facts that the bank has stated.
      - name: ledger_entries
        description: Each balance of a date's ledger, with its place in its file. Those with the same keys share a line_no.
      - name: ledger_keys
        description: For each line of a ledger, the columns of fct_rows that it is keyed on, and the value sought in each.
      - name: controls
        description: The control figures and total lines that a delivery's rows missed when it was loaded.
      - name: rates
        description: Loaded and bundled rates of the week up to each delivery's date, in units per euro.
      - name: corrections
        description: The stewards' corrections to rows that stand now. An exclusion has no field.
      - name: lapses
        description: Each lapsed correction, on each row that may have taken the place of the one that it corrected.
      - name: deal_decisions
        description: >
          The stewards' last word on deals that look alike. Between two sources, seen from each: repeats, prevails or
          distinct. Within one: legs or versions, and distinct for equal rows with no id.
      - name: names
        description: >
          Each way in which a book's rows name a counterparty or a guarantor, and who that is. Names are matched
          before dbt runs, because SQL engines neither fold nor compare them alike.
      - name: counterparties
        description: Everyone in a book, whether the reference list has them or only the rows do.
      - name: fields
        description: The built-in fields and those of the policy, each with its type, and whether these books have it.
      - name: field_values
        description: >
          The spellings of a category that its declaration, the policy or a steward gives a value, and the values of
          the dates that are already built.
      - name: fraction_units
        description: The columns whose header says per cent or basis points, with what a bare 1 is worth.
      - name: listed_cells
        description: The cells of the list of counterparties that feed a field, as text.
      - name: candidates
        description: For each counterparty in doubt, the others that it may be.
