# The gate in four shards. Set the variable LITMUS_IMAGE to an image that has litmus installed.
# expected.csv lists the passes too, as ../ci.md shows, so a test that stops running fails the job.
name: litmus
on: [push, pull_request]

jobs:
  shard:
    runs-on: ubuntu-latest
    container: ${{ vars.LITMUS_IMAGE }}
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - run: >-
          litmus run --suite gate --baseline expected.csv
          --shard ${{ matrix.shard }}/4 --json shard-${{ matrix.shard }}.json
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.json

  report:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    container: ${{ vars.LITMUS_IMAGE }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - run: litmus merge shard-*.json --json report.json --html report.html
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.*
