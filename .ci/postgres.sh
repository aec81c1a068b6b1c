# Source this as root, from bash. It installs PostgreSQL if need be, starts a server of its own that
# listens only on a socket in a temporary folder, and exports ARENA_TEST_POSTGRES.
# `stop_postgres` ends that server and deletes all its data. Several can run at once.

install_postgres() {
    if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null; then
        apt-get update -qq &&
            DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends postgresql
    fi
}

# PostgreSQL refuses to run as root.
as_postgres() {
    local programs
    programs=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
    (cd "$POSTGRES_FOLDER" && runuser -u postgres -- "$programs/$1" "${@:2}")
}

start_postgres() {
    POSTGRES_FOLDER=$(mktemp -d /tmp/arena-postgres.XXXXXX) || return
    chown postgres "$POSTGRES_FOLDER"
    export ARENA_TEST_POSTGRES="postgresql://postgres@/postgres?host=$POSTGRES_FOLDER"
    as_postgres initdb -D data --auth=trust --encoding=UTF8 --locale=C.UTF-8 --no-sync >/dev/null &&
        as_postgres pg_ctl start -D data --silent --log=log \
            -o "-c listen_addresses= -c unix_socket_directories=$POSTGRES_FOLDER -c fsync=off" && return
    cat "$POSTGRES_FOLDER/log" >&2
    return 1
}

stop_postgres() {
    [ -d "${POSTGRES_FOLDER:-}" ] || return 0
    as_postgres pg_ctl stop -D data --silent --mode=immediate || true
    rm -rf --one-file-system "$POSTGRES_FOLDER"
    unset POSTGRES_FOLDER ARENA_TEST_POSTGRES
}

install_postgres && start_postgres || { stop_postgres; false; }
