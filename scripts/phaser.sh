# Sourced by `scripts/test --all`, after three_vrm.sh.
# Installs Phaser, in which tests/animation plays sprite sheets.

phaser=(phaser@3.90.0 playwright-core@1.66.1)
cached phaser "${phaser[*]}" install_npm_packages "${phaser[@]}"
