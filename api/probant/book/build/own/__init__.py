"""The bank's own dbt project, which has Probant's as a package."""
