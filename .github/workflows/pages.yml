# Publishes the recorded course. docs/publishing.md says how to switch it on in a fork.
name: Publish the course

on:
  workflow_dispatch:
  push:
    branches: [main]
    paths: ["lessons/**"]

concurrency: pages

jobs:
  record:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .
      - name: Record the course, and any lessons in lessons/
        run: |
          if [ -d lessons ]; then export KMEOT_LESSONS=lessons; fi
          kmeot site "$RUNNER_TEMP/site"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/site

  publish:
    needs: record
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
