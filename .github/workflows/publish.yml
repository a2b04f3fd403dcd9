# Carries a site of schemas on, adds the newest releases to it, and deploys it to GitHub Pages. The site is kept in the
# branch `site`. In the repository's settings, the source of Pages must be "GitHub Actions".
name: Publish schemas

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
      pages: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install kubemend
        run: |
          rustup toolchain install stable --profile minimal
          cargo +stable install --locked --path .
      - name: Carry the site on
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh auth setup-git
          base_url=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url)
          .github/carry-site.sh "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "${base_url%/}" "$RUNNER_TEMP/site" --descriptions
      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/site
          include-hidden-files: true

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
        uses: actions/deploy-pages@v5
