name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-22.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the system packages
        run: sudo "$(command -v python)" -B packaging/bootstrap.py system test && sudo rm -rf build
      - run: .ci/run
      - run: python packaging/bootstrap.py check darwin win32

  elsewhere:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The test desktop and the mail server are Linux's, so here their tests may skip.
      - run: CI= python packaging/bootstrap.py test

  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: sudo "$(command -v python)" -B packaging/bootstrap.py system test && sudo rm -rf build
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - run: CI= python packaging/bootstrap.py bundle
      - uses: actions/upload-artifact@v4
        with:
          name: kith-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*.dmg
            dist/*-setup.exe
          if-no-files-found: error
