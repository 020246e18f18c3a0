# A nightly campaign over eight runners. Set the repository variable MODCHECK_GIT_URL to where
# modcheck's source can be cloned from.
name: modcheck shards

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  MODCHECK_GIT_URL: ${{ vars.MODCHECK_GIT_URL }}

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v4
      - run: sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test # GCC 16
      - run: git clone --depth 1 -- "$MODCHECK_GIT_URL" "$RUNNER_TEMP/modcheck"
      - run: '"$RUNNER_TEMP/modcheck/tools/run" fuzz --time 4h --shard ${{ matrix.shard }}/${{ strategy.job-total }}'
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: corpus

  merge:
    needs: shard
    if: always()
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
      - run: sudo add-apt-repository --yes ppa:ubuntu-toolchain-r/test # GCC 16
      - run: git clone --depth 1 -- "$MODCHECK_GIT_URL" "$RUNNER_TEMP/modcheck"
      - run: '"$RUNNER_TEMP/modcheck/tools/run" merge shard-* --into corpus --html corpus/reports/merged.html'
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: corpus
          path: corpus
