probant:
  target: "{{ 'workspace' if env_var('PROBANT_HOME', '') and not env_var('PROBANT_RAW', '') else 'duckdb' }}"
  outputs:
    duckdb: &duckdb
      type: duckdb
      path: "{{ env_var('PROBANT_DB', 'probant.duckdb') }}"
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        autoload_known_extensions: false
        file_search_path: "{{ env_var('PROBANT_SEARCH_PATH', '.,dbt_project') }}"
        memory_limit: "{{ env_var('PROBANT_MEMORY', '1200MB') }}"
        preserve_insertion_order: false
    # Plain dbt on the data in PROBANT_HOME.
    workspace:
      <<: *duckdb
      plugins: [{module: probant.book.build.plain_dbt}]
    # What `probant build` uses.
    recording:
      <<: *duckdb
      plugins: [{module: probant.book.build.sql_recorder}]
      threads: 8  # Some wait for the names, and the plugin lets two run at once.
    spark:
      type: spark
      method: session
      host: unused  # dbt-spark wants one, though a session has none.
      schema: probant
      threads: 2
      server_side_parameters:
        spark.master: "{{ env_var('PROBANT_SPARK_MASTER', 'local[*]') }}"
        spark.app.name: probant
        spark.driver.memory: "{{ env_var('PROBANT_SPARK_MEMORY', '2g') }}"
        spark.ui.enabled: "false"
        spark.ui.showConsoleProgress: "false"
        # A build's tables live in its own folder, and end with it.
        spark.hadoop.fs.defaultFS: "file:///"
        spark.sql.catalogImplementation: in-memory
        spark.sql.variable.substitute: "false"
        # The models refuse to run without these two, which keep decimals exact.
        spark.sql.decimalOperations.allowPrecisionLoss: "false"
        spark.sql.legacy.decimal.retainFractionDigitsOnTruncate: "true"
        # The models' expressions are long, and inferring filters from them takes longer than it saves.
        spark.sql.constraintPropagation.enabled: "false"
