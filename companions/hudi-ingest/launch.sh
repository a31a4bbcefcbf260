#!/usr/bin/env bash
# Usage: launch.sh CLASS [ARGUMENT...]
# Builds hudi-ingest if a source has changed, then runs a main class on the class path of its tests.
set -euo pipefail
module=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$module/../.." && pwd)
classpath=$module/target/launch-classpath.txt

if [[ ! -s $classpath || -n $(find "$root"/pom.xml {"$root/hudi-spark-dataframe","$module"}/{pom.xml,src} -newer "$classpath" | head -n 1) ]]; then
  echo "Building with Maven; the first time, this downloads Spark, Hudi and Kafka." >&2
  rm -f "$classpath"
  (cd "$root" && mvn -B -q -ntp -pl companions/hudi-ingest -am -DskipTests -Dspotless.check.skip package \
    dependency:build-classpath -Dmdep.outputFile=target/launch-classpath.txt) >&2
fi

export SPARK_LOCAL_IP=127.0.0.1
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" "@$root/.mvn/spark-jvm.args" "-Xmx${HEAP:-4g}" -XX:+UseParallelGC -Djol.skipHotspotSAAttach=true \
  -cp "$module/target/classes:$module/target/test-classes:$(<"$classpath")" "$@"
