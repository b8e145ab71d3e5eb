name: Test and bundle

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, because a bundle needs the glibc that it was built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - if: runner.os == 'Linux'
        run: .ci/run
      - run: python -m pip install --constraint packaging/constraints.txt --editable ".[dev]" pyinstaller
      - if: runner.os != 'Linux'
        run: python -m pytest -q
      - run: pyinstaller --noconfirm packaging/perceptron-gui.spec
      - run: python packaging/smoke.py dist/perceptron-gui/perceptron-gui
      # An artifact would lose the programs' permissions and links.
      - run: tar -czf bundle.tar.gz --exclude '*.whl' -C dist .
      - if: matrix.python == '3.13'
        uses: actions/upload-artifact@v4
        with:
          name: perceptron-gui-${{ runner.os }}
          path: bundle.tar.gz
