# Builds, tests and packs each platform on its own system. A tag also drafts a release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  platform:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x64, runner: ubuntu-24.04, end-to-end: true }
          # These have no Chrome of their own, or no Unix tools, which the end-to-end tests need.
          - { name: linux-arm64, runner: ubuntu-24.04-arm, end-to-end: false }
          - { name: win32-x64, runner: windows-2025, end-to-end: false }
          - { name: darwin-arm64, runner: macos-26, end-to-end: true }
          - { name: darwin-x64, runner: macos-26-intel, end-to-end: true }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - name: Let a browser that is no package of Ubuntu's use its sandbox
        if: runner.os == 'Linux'
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test
        if: matrix.end-to-end
        run: scripts/test
      - name: Test the libraries
        if: ${{ !matrix.end-to-end }}
        run: cargo test --locked --workspace --lib
      - name: Build
        run: |
          mkdir -p binaries/${{ matrix.name }}
          if [ "$RUNNER_OS" = Linux ]; then
            binary=$(scripts/build-linux)
            cp "$binary" binaries/${{ matrix.name }}
          else
            cargo build --locked --release --package tabscope
            find target/release -maxdepth 1 \( -name tabscope -o -name tabscope.exe \) -exec cp {} binaries/${{ matrix.name }} \;
          fi
      - name: Pack
        run: |
          scripts/package-archive binaries/*/*
          scripts/package-npm binaries/*/*
          # This launcher knows only one platform. The last job packs the one for all.
          rm dist/tabscope-[0-9]*.tgz
      - name: Have the binary drive this system's browser
        run: |
          source scripts/setup.sh
          [ "$RUNNER_OS" = Windows ] || need_browser
          node packaging/main-job.mjs binaries/*/*
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.name }}
          path: dist
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.name }}
          path: binaries

  release:
    needs: platform
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          merge-multiple: true
          path: dist
      - uses: actions/download-artifact@v8
        with:
          pattern: binary-*
          merge-multiple: true
          path: binaries
      - name: Pack the launcher
        run: |
          named=()
          for binary in binaries/*/*; do named+=("$(basename "$(dirname "$binary")")=$binary"); done
          DIST=all scripts/package-npm "${named[@]}"
          cp all/tabscope-[0-9]*.tgz dist
      - uses: actions/upload-artifact@v7
        with:
          name: release
          path: dist
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          awk '/^## / { version++ } version == 1' CHANGELOG.md >notes.md
          gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes-file notes.md
