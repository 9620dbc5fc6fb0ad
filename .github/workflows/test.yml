name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the install test clones this repository
      - uses: actions/setup-python@v5
        with:
          # The install test needs both.
          python-version: |
            3.11
            3.13
      - run: make test PYTHON=python${{ matrix.python }}
