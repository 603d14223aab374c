seeds:
  - name: cancellations
    description: An example. Deals that were cancelled, and that a source still delivers.
    config:
      column_types: {source: string, deal: string, ticket: string}
