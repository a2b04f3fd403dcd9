# Builds the release archives for a tag such as v0.2.0, and attaches them to its release.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux that is kept up gives a binary that runs on the most.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -y -qq valgrind
      - name: Build the archive, which must have the tag's version
        run: |
          rustup toolchain install stable --profile minimal
          rustup default stable
          cargo xtask dist
          ls dist/kubemend-"${GITHUB_REF_NAME#v}"-*.tar.gz
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      actions: read
    steps:
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh run download "$GITHUB_RUN_ID" --dir dist
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*/*
