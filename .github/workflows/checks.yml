name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  keys:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      keys: ${{ steps.list.outputs.keys }}
    steps:
      - uses: actions/checkout@v5
      # A test keeps these folders and the command's keys the same.
      - id: list
        run: |
          keys=$(find algorithms/src/main/java/io/latchwork -mindepth 1 -maxdepth 1 -type d ! -name internal -printf '%f\n' |
            sort | jq -Rnc '[inputs]')
          echo "keys=$keys" >>"$GITHUB_OUTPUT"

  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
      - run: mvn -B -ntp verify
      - run: release/test

  check:
    needs: keys
    strategy:
      fail-fast: false
      matrix:
        key: ${{ fromJSON(needs.keys.outputs.keys) }}
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    env:
      KEY: ${{ matrix.key }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/tools
      - run: mkdir -p target/reports
      - run: ./latchwork check "$KEY" --markdown "$GITHUB_STEP_SUMMARY" --html target/reports/check.html --junit target/reports/check.xml
      - if: matrix.runner == 'ubuntu-24.04'
        run: ./latchwork bugs "$KEY" --markdown "$GITHUB_STEP_SUMMARY" --html target/reports/bugs.html --junit target/reports/bugs.xml
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: check-${{ matrix.key }}-${{ matrix.runner }}
          path: |
            target/reports
            target/counter-examples

  review:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      # What is checked out is the merge of the pull request, whose first parent is the branch that it goes into.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
      - uses: ./.github/actions/tools
      - run: mkdir -p target/reports
      - run: >-
          ./latchwork review --strict --base HEAD^1 --budget 50m
          --markdown "$GITHUB_STEP_SUMMARY" --html target/reports/review.html --json target/reports/review.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: review
          path: |
            target/reports
            target/counter-examples
