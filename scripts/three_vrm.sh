# Sourced by `scripts/test --all`, after backends.sh.
# Installs three-vrm, which tests/characters runs in the Chromium that backends.sh installs.

install_npm_packages() {
    local folder="${*: -1}"
    command -v npm >/dev/null || system_packages nodejs npm
    mkdir "$folder"
    npm install --silent --ignore-scripts --no-package-lock --no-audit --prefix "$folder" "${@:1:$#-1}"
}

three_vrm=(three@0.188.0 @pixiv/three-vrm@3.5.5 @pixiv/three-vrm-animation@3.5.5 playwright-core@1.66.1)
cached three-vrm "${three_vrm[*]}" install_npm_packages "${three_vrm[@]}"
