# Regenerates the schemas and publishes them on GitHub Pages. In the repository's settings, the source of Pages must be
# "GitHub Actions".
name: Publish schemas

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

env:
  KUBERNETES_VERSIONS: 1.32 1.33 1.34
  OPENSHIFT_VERSION: "4.20"

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v5
      - name: Install kubemend
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --path .
      - name: Regenerate the site
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}
        run: |
          for version in $KUBERNETES_VERSIONS; do
            kubemend publish --kubernetes "$version" --descriptions --output site --base-url "$BASE_URL"
          done
          kubemend publish --openshift "$OPENSHIFT_VERSION" --descriptions --output site --base-url "$BASE_URL"
          cd site && sha256sum --check --quiet SHA256SUMS
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
