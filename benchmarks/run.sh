#!/usr/bin/env bash
# Times the native writer against the legacy writer, Delta and Iceberg. See --help and docs/benchmarks.md.
exec "$(dirname "$0")/launch.sh" benchmark.Benchmark "$@"
