#!/usr/bin/env bash
# Times what mirroring to Iceberg and Delta adds to a write. See docs/mirror.md.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)

(cd "$root" && mvn -B -q -ntp -pl companions/hudi-mirror -am -Dmaven.test.skip -Dspotless.check.skip package) >&2
version=$(sed -n 's/^version=//p' "$root/hudi-spark-dataframe/target/maven-archiver/pom.properties")
BUILD='' EXTRA_JARS=$root/companions/hudi-mirror/target/hudi-mirror_2.12-$version.jar \
  exec "$root/benchmarks/launch.sh" benchmark.MirrorBenchmark
