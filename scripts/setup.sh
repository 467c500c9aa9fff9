# Sourced by the other scripts. Everything it installs goes into a cache outside the checkout.
set -euo pipefail

ROOT="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"
export WGTOON_CACHE="${WGTOON_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/wgtoon}"
export PYTHONPYCACHEPREFIX="$WGTOON_CACHE/pycache"
mkdir -p "$WGTOON_CACHE"

# Installs whichever of the named Debian packages are missing.
system_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "Install the equivalent of these Debian packages, then run this again: $*" >&2
        return 1
    fi
    local missing=() as_root=() package
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q "ok installed" || missing+=("$package")
    done
    [ ${#missing[@]} -eq 0 ] && return
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Activates a virtual environment that holds this checkout, with the extras named (such as "test").
python_environment() {
    local extras="${1:-}" python="${PYTHON:-python3}"
    local venv="$WGTOON_CACHE/venv-${extras:-plain}"
    local wanted
    wanted="$ROOT $(cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt" | cksum)"
    if [ ! -x "$venv/bin/pip" ]; then
        "$python" -c "import ensurepip" 2>/dev/null || system_packages python3 python3-venv
        "$python" -m venv --clear "$venv"
    fi
    if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing wgtoon into $venv" >&2
        "$venv/bin/pip" install -q -c "$ROOT/constraints.txt" -e "$ROOT${extras:+[$extras]}"
        echo "$wanted" >"$venv/installed"
    fi
    export PATH="$venv/bin:$PATH"
}

# A Linux machine with no Vulkan driver gets the software one.
graphics_driver() {
    [ "$(uname)" = Linux ] || return 0
    python -c '
import wgtoon
try:
    wgtoon.Renderer((1, 1), backend="vulkan")
except wgtoon.GpuError:
    raise SystemExit(1)' 2>/dev/null || system_packages libvulkan1 mesa-vulkan-drivers
}

rust_toolchain() {
    export PATH="$PATH:$HOME/.cargo/bin"
    # Debian 12's plain Rust is too old for naga and Bevy; its "web" build is kept current.
    command -v cargo >/dev/null ||
        system_packages build-essential ca-certificates cargo-web rust-web-clippy rustfmt-web
    if ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
        rustup component add clippy rustfmt
    fi
}

# Builds one major version of naga-cli where wgtoon looks for it.
naga_cli() {
    local folder="$WGTOON_CACHE/naga-$1"
    [ -x "$folder/bin/naga" ] && return
    rust_toolchain
    echo "Building naga-cli $1 into $folder" >&2
    cargo install --quiet --locked naga-cli --version "^$1" --root "$folder"
}

# Runs `command... FOLDER` on an empty folder, unless it last succeeded with the same key.
cached() {
    local folder="$WGTOON_CACHE/$1" key="$2"
    shift 2
    [ "$(cat "$folder/installed" 2>/dev/null)" = "$key" ] && return
    echo "Installing $folder" >&2
    rm -rf "$folder"
    "$@" "$folder"
    echo "$key" >"$folder/installed"
}

conda_forge() {
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba on PATH, to install from conda-forge." \
            "Install it, or run scripts/test without --all." >&2
        exit 1
    fi
    micromamba create --quiet --yes --root-prefix "$WGTOON_CACHE/mamba" \
        --override-channels --channel conda-forge "${@:1:$#-1}" --prefix "${*: -1}" >/dev/null
}
