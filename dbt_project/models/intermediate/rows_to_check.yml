models:
  - name: rows_to_check
    description: >
      What a rule of the bank's own reads: every raw row, before any is rejected or found to be a duplicate. Its
      columns mean what they do in fct_exposures, and each field has one. A cell that cannot be read is null. A rule
      sees one reporting date at a time.
    columns:
      - name: is_corrected
        description: Whether a steward has set one of its cells. A rule can take that as vouching for the row.
