#!/usr/bin/env bash
# Joins a folder of orders with a folder of customers, in a round for each of two days. Needs JDK 17 and Maven.
# The customer of order 3 arrives a day late, and the second round still writes that order.
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
cp "$example"/{ingest.properties,orders.sql} "$work"

for day in day1 day2; do
  cp -R "$example/$day"/* "$work"
  # This is spark-submit, from Maven's jars.
  "$example/../../companions/hudi-ingest/launch.sh" org.apache.spark.deploy.SparkSubmit --master 'local[2]' --conf spark.ui.enabled=false \
    --class org.apache.hudi.dataframe.ingest.Ingest spark-internal --props "$work/ingest.properties"
done
echo "The table is in $work/named_orders"
