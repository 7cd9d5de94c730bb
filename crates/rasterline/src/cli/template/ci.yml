name: CI
on: [push, pull_request]

permissions:
  contents: read

# rasterline is built from a git repository of your choice. Set these as repository variables (Settings, Secrets and
# variables, Actions), or write their values here.
env:
  # Required: the repository's URL.
  RASTERLINE_GIT: ${{ vars.RASTERLINE_GIT }}
  # A tag, a branch or a commit. This project was made with version {version}.
  RASTERLINE_REF: ${{ vars.RASTERLINE_REF || 'HEAD' }}

jobs:
  test:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Find rasterline
        id: find
        run: |
          if [ -z "$RASTERLINE_GIT" ]; then
            echo "::error::RASTERLINE_GIT is not set. Set this repository variable to the git URL of rasterline, under Settings, Secrets and variables, Actions."
            exit 1
          fi
          commit=$(git ls-remote "$RASTERLINE_GIT" "$RASTERLINE_REF" "$RASTERLINE_REF^{}" | tail -n 1 | cut -f 1)
          echo "commit=${commit:-$RASTERLINE_REF}" >>"$GITHUB_OUTPUT"
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: ~/.cargo/bin/rasterline
          key: rasterline-${{ steps.find.outputs.commit }}
      - name: Install rasterline
        if: steps.cache.outputs.cache-hit != 'true'
        env:
          COMMIT: ${{ steps.find.outputs.commit }}
        run: cargo install --locked --git "$RASTERLINE_GIT" --rev "$COMMIT" rasterline
      # Saved now, since the end of a job whose tests fail would not save it.
      - uses: actions/cache/save@v4
        if: steps.cache.outputs.cache-hit != 'true'
        with:
          path: ~/.cargo/bin/rasterline
          key: ${{ steps.cache.outputs.cache-primary-key }}
      - run: rasterline build
      - uses: actions/upload-artifact@v4
        with:
          name: "{name}"
          path: build/
      - id: test
        run: rasterline test --html build/report
      - name: Upload the report of the failed tests
        if: failure() && steps.test.outcome == 'failure'
        uses: actions/upload-artifact@v4
        with:
          name: "{name}-test-report"
          path: build/report/
