name: Test and bundle

on: [push, pull_request]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    # The suite takes about 15 minutes on Linux, and Windows starts processes far more slowly.
    timeout-minutes: 90
    steps:
      # Tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: .ci/run
      # tests/conftest.py shows offscreen Qt where Windows keeps its fonts.
      - if: runner.os != 'Linux'
        run: |
          python -m pip install --constraint packaging/constraints.txt --editable ".[dev]"
          python -m pytest -n auto --dist loadfile -q

  linux-bundle:
    runs-on: ubuntu-latest
    # A bundle needs the glibc that it was built with, and Debian 12's is older than the runner's.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: make bundle
      # An artifact would lose the program's permissions and links.
      - run: tar -czf perceptron-gui-linux.tar.gz -C dist perceptron-gui
      - uses: actions/upload-artifact@v6
        with:
          name: perceptron-gui-linux
          path: perceptron-gui-linux.tar.gz

  windows-installer:
    runs-on: windows-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: |
          choco install nsis --yes --no-progress
          printf '%s\n' 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"
      - run: python -m pip install --constraint packaging/constraints.txt --editable . pyinstaller
      # The runner's PATH has other programs' copies of common DLLs, which PyInstaller would take.
      - run: PATH="$(dirname "$(command -v python)"):/c/Windows/System32" python -m PyInstaller packaging/perceptron-gui.spec
      - run: python packaging/windows/build_installer.py dist/perceptron-gui
      - run: python packaging/check_installer.py dist/Perceptron-*-setup.exe
      - uses: actions/upload-artifact@v6
        with:
          name: perceptron-gui-windows
          path: dist/Perceptron-*-setup.exe

  macos-bundle:
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install --constraint packaging/constraints.txt --editable . pyinstaller
      - run: python -m PyInstaller packaging/perceptron-gui.spec
      - run: python packaging/smoke.py dist/Perceptron.app/Contents/MacOS/{perceptron-gui,Perceptron}
      - run: tar -czf perceptron-gui-macos.tar.gz -C dist Perceptron.app
      - uses: actions/upload-artifact@v6
        with:
          name: perceptron-gui-macos
          path: perceptron-gui-macos.tar.gz
