# Source this as root, from bash. It installs what the sandboxes' tests need, starts a Docker engine
# of its own that touches no network, and exports DOCKER_HOST and ARENA_DOCKER_IMAGE.
# `stop_docker` ends that engine and deletes all its data. Several can run at once.
# The arena's packages are taken from $ARENA_PYTHON, by default the checkout's .venv.

install_sandboxes() {
    if ! command -v dockerd >/dev/null || ! command -v bwrap >/dev/null || [ ! -x /usr/bin/python3 ]; then
        apt-get update -qq &&
            DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
                docker.io bubblewrap python3
    fi
}

start_docker() {
    DOCKER_FOLDER=$(mktemp -d /tmp/arena-docker.XXXXXX) || return
    chmod 711 "$DOCKER_FOLDER"
    echo "{\"deprecated-key-path\": \"$DOCKER_FOLDER/key.json\"}" >"$DOCKER_FOLDER/daemon.json"
    export DOCKER_HOST=unix://$DOCKER_FOLDER/docker.sock
    setsid -f dockerd --config-file "$DOCKER_FOLDER/daemon.json" --host "$DOCKER_HOST" \
        --data-root "$DOCKER_FOLDER/data" --exec-root "$DOCKER_FOLDER/exec" \
        --pidfile "$DOCKER_FOLDER/pid" --cgroup-parent "${DOCKER_FOLDER##*/}" \
        --bridge=none --iptables=false --ip-forward=false --ip-masq=false \
        >"$DOCKER_FOLDER/log" 2>&1 </dev/null
    for _ in $(seq 300); do
        docker version >/dev/null 2>&1 && return
        sleep 0.1
    done
    cat "$DOCKER_FOLDER/log" >&2
    return 1
}

# No registry is needed: the image is this machine's Python, with the libraries that it loads.
make_base_image() {
    local python=${ARENA_PYTHON:-$(dirname "${BASH_SOURCE[0]}")/../.venv/bin/python}
    local root=$DOCKER_FOLDER/image executable stdlib packages
    read -r executable stdlib packages < <("$python" -c 'if True:
        import os, sys, sysconfig
        print(os.path.realpath(sys.executable), *map(sysconfig.get_path, ["stdlib", "purelib"]))')
    local lib=$root/usr/local/lib/${stdlib##*/}
    mkdir -p "$root"/{tmp,usr/local/bin,usr/lib} "$lib/site-packages" &&
        cp "$executable" "$root/usr/local/bin/python3" &&
        ln -s site-packages "$lib/dist-packages" &&
        tar -C "$stdlib" -ch --exclude={./test,./site-packages,./idlelib,'./config-*','*.opt-?.pyc'} . |
        tar -C "$lib" -x &&
        cp -a "$packages"/{grpc,grpcio-*,google,protobuf-*,numpy,numpy.libs,numpy-*,typing_extensions*} \
            "$lib/site-packages" || return
    ldd "$executable" "$lib"/lib-dynload/*.so "$packages"/grpc/_cython/*.so "$packages"/numpy/_core/*.so |
        grep -o '/[^ ]* (' | tr -d ' (' | grep -vF "$packages" | sort -u |
        while read -r library; do
            case $library in
            */ld-linux*) install -D "$library" "$root$library" ;;
            *) cp "$library" "$root/usr/lib" ;;
            esac
        done
    chmod -R a+rX "$root"
    export ARENA_DOCKER_IMAGE=arena-test-base
    tar -C "$root" -c . | docker import --change 'ENV PATH=/usr/local/bin' - "$ARENA_DOCKER_IMAGE" >/dev/null &&
        rm -r "$root"
}

stop_docker() {
    [ -d "${DOCKER_FOLDER:-}" ] || return 0
    local pid
    if pid=$(cat "$DOCKER_FOLDER/pid" 2>/dev/null) && kill "$pid"; then
        timeout 30 tail --pid="$pid" --sleep-interval=0.1 -f /dev/null || true
    fi
    findmnt -rno TARGET | grep -F "$DOCKER_FOLDER/" | sort -r | xargs -r umount || true
    find /sys/fs/cgroup -depth -type d -path "*/${DOCKER_FOLDER##*/}*" -delete 2>/dev/null || true
    rm -rf --one-file-system "$DOCKER_FOLDER"
    unset DOCKER_FOLDER DOCKER_HOST ARENA_DOCKER_IMAGE
}

install_sandboxes && start_docker && make_base_image || { stop_docker; false; }
