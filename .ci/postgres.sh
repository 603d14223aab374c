# Sourced. Starts a PostgreSQL with pgvector for the tests, on a Unix socket, and stops it when the shell exits.
# Set PROBANT_TEST_POSTGRES to use a server of your own, or POSTGRES_PREFIX to reuse an installation.

as_postgres_owner() {
    # PostgreSQL does not run as root.
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

stop_postgres() {
    if [ -f "$postgres_folder/run/data/postmaster.pid" ]; then
        as_postgres_owner "$postgres_prefix/bin/pg_ctl" --silent --pgdata "$postgres_folder/run/data" -m fast stop
    fi
    rm -rf "$postgres_folder"
}

start_postgres() {
    # Under /tmp, because a socket's path is short and another user must reach it.
    postgres_folder=$(mktemp -d /tmp/probant-postgres.XXXXXX)
    postgres_prefix=${POSTGRES_PREFIX:-$postgres_folder/prefix}
    trap stop_postgres EXIT
    chmod 755 "$postgres_folder"
    if [ ! -x "$postgres_prefix/bin/postgres" ]; then
        micromamba create --yes --quiet --prefix "$postgres_prefix" --channel conda-forge postgresql 'pgvector>=0.8'
    fi
    local run=$postgres_folder/run
    mkdir -m 700 "$run"
    if [ "$(id -u)" = 0 ]; then chown nobody "$run"; fi
    as_postgres_owner "$postgres_prefix/bin/initdb" --pgdata "$run/data" --username probant --auth trust \
        --encoding UTF8 --no-locale --no-sync >/dev/null
    as_postgres_owner "$postgres_prefix/bin/pg_ctl" --silent --wait --pgdata "$run/data" --log "$run/log" \
        --options "-c listen_addresses='' -c unix_socket_directories=$run -c fsync=off" start
    export PROBANT_TEST_POSTGRES="postgresql://probant@/postgres?host=$run"
    # The restart tests make a cluster of their own with these programs.
    export POSTGRES_PREFIX=$postgres_prefix PROBANT_REQUIRE="${PROBANT_REQUIRE:+$PROBANT_REQUIRE,}initdb"
}

if [ -z "${PROBANT_TEST_POSTGRES:-}" ]; then start_postgres; fi
export PROBANT_REQUIRE="${PROBANT_REQUIRE:+$PROBANT_REQUIRE,}postgres"
