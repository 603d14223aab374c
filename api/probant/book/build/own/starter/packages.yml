packages:
  # `probant dbt init` puts it there, and installs it.
  - local: ../cache/dbt-package
