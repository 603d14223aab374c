# For plain dbt. `probant build` has a profile of its own.
probant:
  target: workspace
  outputs:
    workspace:
      type: duckdb
      path: dev.duckdb
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        autoload_known_extensions: false
        memory_limit: "{{ env_var('PROBANT_MEMORY', '1200MB') }}"
        preserve_insertion_order: false
      plugins:
        # It prepares the inputs from the workspace, whenever that has changed.
        - module: probant.book.build.plain_dbt
          config: {home: ..}
