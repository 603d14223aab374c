models:
  - name: fct_rule_findings
    description: One row per row and reason that a rule of the bank's own lists.
    columns:
      - name: book_date
        data_type: date
        description: The reporting date of the book.
      - name: source
        data_type: string
        description: The source that delivered the file.
      - name: part_no
        data_type: int
        description: The table of the file, as in dim_files.
      - name: line
        data_type: int
        description: The physical line in the file, from 1.
      - name: row_id
        data_type: string
        description: The file's hash, its sheet and the line.
      - name: rule
        data_type: string
        description: The name of the rule's model.
      - name: action
        data_type: string
        description: What the rule does, reject or flag.
      - name: reason
        data_type: string
        description: What the rule says of this row.
