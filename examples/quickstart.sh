#!/usr/bin/env bash
# Upserts one batch with both writers and compares the tables. See --help.
HEAP=${HEAP:-3g} exec "$(dirname "$0")/../benchmarks/launch.sh" benchmark.Quickstart "$@"
