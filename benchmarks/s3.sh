#!/usr/bin/env bash
# Runs the "spread" workload with both writers on SeaweedFS, through s3a on loopback, and compares their requests.
# Needs "weed" on the PATH (conda-forge's seaweedfs), and the ports 18333, 18080, 18888, 19333 and 19327, and those
# 10,000 above the first four.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
command -v weed >/dev/null || { echo "SeaweedFS is needed, but weed is not on the PATH." >&2; exit 2; }

jars=$here/target/s3-jars
for artifact in org.apache.hadoop:hadoop-aws:3.3.4 com.amazonaws:aws-java-sdk-bundle:1.12.262; do
  (cd "$here/.." && mvn -B -q -ntp -N dependency:copy "-Dartifact=$artifact" "-DoutputDirectory=$jars") >&2
done

data=$(mktemp -d)
echo '{"identities": [{"name": "anonymous", "actions": ["Admin", "Read", "Write", "List"]}]}' >"$data/s3.json"
weed server "-dir=$data" -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024 \
  -master.port=19333 -volume.port=18080 -volume.max=20 -filer.port=18888 -s3 -s3.port=18333 -s3.port.iceberg=0 \
  "-s3.config=$data/s3.json" -metricsPort=19327 >"$data/log" 2>&1 &
store=$!
trap 'kill -9 $store; rm -rf "$data"' EXIT
curl -fs --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors -X PUT http://127.0.0.1:18333/benchmark ||
  { cat "$data/log" >&2; exit 2; }

EXTRA_JARS="$jars/*" "$here/launch.sh" benchmark.ObjectStoreBenchmark 18333 19327
