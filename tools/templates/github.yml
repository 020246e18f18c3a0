# Set the repository variable MODCHECK_GIT_URL to where modcheck's source can be cloned from.
# The gate runs on every change. The campaign runs at night, and uploads what it finds.
name: modcheck

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  modcheck:
    runs-on: ubuntu-24.04
    env:
      MODCHECK_GIT_URL: ${{ vars.MODCHECK_GIT_URL }}
      NIGHTLY: ${{ github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' }}
    steps:
      - uses: actions/checkout@v4
      - run: sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test # GCC 16
      - id: source
        run: |
          git clone --depth 1 -- "${MODCHECK_GIT_URL:?set this repository variable}" "$RUNNER_TEMP/modcheck"
          echo "commit=$(git -C "$RUNNER_TEMP/modcheck" rev-parse HEAD)" >> "$GITHUB_OUTPUT"
          echo "$RUNNER_TEMP/modcheck/build/bin" >> "$GITHUB_PATH"
          "$RUNNER_TEMP/modcheck/tools/setup"
      - id: built
        uses: actions/cache@v4
        with:
          path: ${{ runner.temp }}/modcheck/build/bin
          key: modcheck-${{ steps.source.outputs.commit }}
      - if: steps.built.outputs.cache-hit != 'true'
        run: '"$RUNNER_TEMP/modcheck/tools/run" --version'
      - uses: actions/cache@v4
        with:
          path: ~/.cache/modcheck
          key: modcheck-results-${{ github.run_id }}
          restore-keys: modcheck-results-
      - if: env.NIGHTLY != 'true'
        run: modcheck gate --html modcheck.html --sarif modcheck.sarif
      - if: env.NIGHTLY == 'true'
        uses: actions/cache@v4
        with:
          path: corpus/seeds
          key: modcheck-seeds-${{ github.run_id }}
          restore-keys: modcheck-seeds-
      - if: env.NIGHTLY == 'true'
        run: modcheck fuzz --time 1h --html modcheck.html --sarif modcheck.sarif
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: modcheck
          path: |
            modcheck.html
            modcheck.sarif
            corpus
