name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Lint, and test with the stand-in
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Test with the official aoci, fetched by our own installer
        run: go run ./build test --real

  package:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: Install the toolkits and NSIS
        run: |
          sudo apt-get update
          sudo apt-get install -y libgtk-3-dev libwebkit2gtk-4.1-dev nsis osslsigncode
      - name: Package
        env:
          CERTIFICATE_BASE64: ${{ secrets.AOCI_TRAY_CERTIFICATE }}
          AOCI_TRAY_CERTIFICATE_PASSWORD: ${{ secrets.AOCI_TRAY_CERTIFICATE_PASSWORD }}
          AOCI_TRAY_TIMESTAMP: ${{ vars.AOCI_TRAY_TIMESTAMP }}
          AOCI_TRAY_UPDATE_KEY: ${{ secrets.AOCI_TRAY_UPDATE_KEY }}
          AOCI_TRAY_UPDATE_FEED: ${{ vars.AOCI_TRAY_UPDATE_FEED }}
        run: |
          if [ -n "$CERTIFICATE_BASE64" ]; then
            export AOCI_TRAY_CERTIFICATE="$RUNNER_TEMP/certificate.pfx"
            base64 --decode <<<"$CERTIFICATE_BASE64" >"$AOCI_TRAY_CERTIFICATE"
          fi
          go run ./build package --pin-sums --version "$GITHUB_REF_NAME"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes build/dist/*
