name: Balance

on:
  schedule:
    - cron: "17 2 * * *" # In UTC, and on the default branch only.
  pull_request:
    paths: ["cards/**", "strategies/**", "reports/balance.toml", "reports/baseline.json"]
  workflow_dispatch:

permissions:
  contents: read

env:
  BRAWLSIM_CACHE: ${{ github.workspace }}/build/kernels

jobs:
  balance:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"

      # A kernel's file is named by all that went into it, so an old cache is never wrong, only of less use.
      - name: Restore the compiled kernels
        uses: actions/cache/restore@v6
        with:
          path: build/kernels
          key: kernels-
          restore-keys: kernels-
      - name: Restore the history
        uses: actions/cache/restore@v6
        with:
          path: reports/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-

      - run: make nightly

      - name: Post the summary
        if: ${{ !cancelled() && hashFiles('reports/gate/summary.md') != '' }}
        run: head -c 1000000 reports/gate/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Upload the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: balance-report
          path: |
            reports/latest
            reports/gate
            reports/history.jsonl
      - name: Keep the compiled kernels
        if: ${{ !cancelled() && hashFiles('build/kernels/*') != '' }}
        uses: actions/cache/save@v6
        with:
          path: build/kernels
          key: kernels-${{ hashFiles('build/kernels/*') }}
      - name: Keep the history
        if: ${{ !cancelled() && github.event_name != 'pull_request' && hashFiles('reports/history.jsonl') != '' }}
        uses: actions/cache/save@v6
        with:
          path: reports/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
