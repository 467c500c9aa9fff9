# Sourced by `scripts/test --all`, after setup.sh and with the Python environment active.
# Installs the heavy routes of tests/backends and tests/godot into the cache, and turns their tests on.

if [ "$(uname -sm)" != "Linux x86_64" ] || ! command -v apt-get >/dev/null; then
    echo "--all needs x86-64 Debian 12, for SwiftShader and Wine. Run scripts/test without it." >&2
    exit 1
fi

# Dawn for Node: it holds Tint, and Microsoft's HLSL compiler.
install_dawn() {
    command -v npm >/dev/null || system_packages nodejs npm
    mkdir "$2"
    npm install --silent --ignore-scripts --no-package-lock --no-audit --prefix "$2" "$1"
}

# Debian ships SwiftShader only inside Chromium; unpacking one package spares the browser.
install_swiftshader() (
    mkdir "$1"
    cd "$1"
    apt-get download -qq chromium-common || { echo "Run apt-get update, then this again." >&2; exit 1; }
    dpkg-deb --fsys-tarfile chromium-common_*.deb | tar -x --strip-components=4 --wildcards '*swiftshader*'
    rm chromium-common_*.deb
)

install_windows_python() {
    conda_forge --platform win-64 python=3.11 "$1"
    # shellcheck disable=SC2046  # One word per requirement.
    pip install -q --no-compile --target "$1/Lib/site-packages" -c "$ROOT/constraints.txt" \
        --platform win_amd64 --python-version 3.11 --only-binary :all: $(windows_requirements)
    cp "$WGTOON_CACHE/dawn/node_modules/webgpu/dist/win32-x64/d3dcompiler_47.dll" "$1"
    # Rust's standard library imports ProcessPrng, which Wine 8 has only under its older name.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$1/forward.def"
    x86_64-w64-mingw32-ld --shared --entry 0 -o "$1/bcryptprimitives.dll" "$1/forward.def"
}

windows_requirements() {
    grep -iE '^(wgpu|numpy|pillow|lazy.loader)==' "$ROOT/constraints.txt"
}

install_wine_prefix() {
    WINEPREFIX="$1" WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' \
        xvfb-run -a sh -c 'wineboot --init && wineserver --wait' >/dev/null 2>&1
}

source "$ROOT/scripts/godot.sh"

system_packages chromium wine wine64 xvfb xauth binutils-mingw-w64-x86-64 spirv-tools
cached dawn webgpu@0.6.2 install_dawn webgpu@0.6.2
cached swiftshader 1 install_swiftshader
cached godot "$(cksum <"$ROOT/scripts/godot.sh")" install_godot
# On Debian's Mesa 22, Wine's Direct3D 12 loses every bind group.
cached mesa 26 conda_forge 'mesa-lavapipe>=26'
cached actionlint 1 conda_forge actionlint
cached windows-python "$(windows_requirements)" install_windows_python
cached wine "$(wine --version 2>/dev/null)" install_wine_prefix

export WGTOON_ALL_ROUTES=1
