# shellcheck shell=sh
# What start, test and bench share: installing what is missing. They set $root, the repository's folder.

if ! command -v cargo >/dev/null; then
    echo "error: daylit is built with Rust 1.95 or newer; install it from https://rustup.rs" >&2
    exit 2
fi

# winit loads these when it opens a window, and the first finds the system's fonts.
# shellcheck disable=SC2034
window_libraries="libfontconfig1 libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libwayland-client0"

# Installs those of these Debian packages that are missing. Other systems get the list, and the script carries on.
need_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "note: there is no apt here. If what follows fails, install your system's equivalents of: $*" >&2
        return
    fi
    for package; do
        shift
        dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || set -- "$@" "$package"
    done
    [ $# -gt 0 ] || return 0
    echo "Installing $*" >&2
    sudo=
    [ "$(id -u)" = 0 ] || sudo=sudo
    # One unreachable source fails the update, though the others may have all that is needed.
    $sudo apt-get update -qq || true
    if ! $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@" >/dev/null; then
        echo "error: cannot install them; as root, run: apt-get install $*" >&2
        exit 2
    fi
}

# Installs these PyPI packages into target/venv, and puts that first on the path.
need_python() {
    venv="${root:?}/target/venv"
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
        python3 -m venv --clear "$venv"
    fi
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
    PATH="$venv/bin:$PATH"
}

# Installs these conda-forge packages into a folder of target/, and sets $conda to it.
need_conda() {
    conda="${root:?}/target/$1"
    shift
    [ ! -e "$conda/installed" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "error: this needs micromamba, to install $*; see https://mamba.readthedocs.io" >&2
        exit 2
    fi
    micromamba create --yes --quiet --prefix "$conda" --channel conda-forge "$@" >/dev/null
    touch "$conda/installed"
}

# Defines wasm_cargo, a cargo that can build for wasm32: the usual one if rustup can add the target, else conda-forge's.
need_wasm() {
    wasm_path=$PATH
    if [ ! -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ] &&
        ! rustup target add wasm32-unknown-unknown >/dev/null 2>&1; then
        need_conda rust-wasm rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
        wasm_path="$conda/bin:$PATH"
    fi
    wasm_cargo() { PATH=$wasm_path CARGO_TARGET_DIR="$root/target/wasm" cargo "$@"; }
}

# Rust links through the C compiler.
[ "$(uname)" != Linux ] || command -v cc >/dev/null || need_packages gcc libc6-dev
