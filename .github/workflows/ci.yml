# The same checks as `.ci/run` makes anywhere. The runner has no GPU, so kernels run on the CPU executor.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install what the actions below need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - name: Test, build with other toolkits, and lint
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          .ci/run
