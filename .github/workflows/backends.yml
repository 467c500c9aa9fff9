name: Back ends

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  draw:
    name: ${{ matrix.backend }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: macos-15, backend: Metal }
          - { os: windows-2025, backend: DX12 }
          - { os: ubuntu-24.04, backend: Vulkan and OpenGL }
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Mesa
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
      - uses: actions/cache@v4
        id: naga
        with:
          path: ~/.cache/wgtoon
          key: naga-27-29-${{ matrix.os }}
      - name: Build naga-cli
        if: steps.naga.outputs.cache-hit != 'true'
        run: |
          for major in 27 29; do
            cargo install --locked naga-cli --version "^$major" --root ~/.cache/wgtoon/naga-"$major"
          done
      - run: python -m pip install -c constraints.txt -e ".[test]"
      - run: python -m wgtoon validate --differences differences
      - if: ${{ !cancelled() }}
        run: python -m pytest tests/backends
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: differences-${{ matrix.os }}
          path: differences
          if-no-files-found: ignore
