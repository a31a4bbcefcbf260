#!/usr/bin/env bash
# Usage: launch.sh CLASS [ARGUMENT...]
# Builds the project if a source has changed, then runs a main class, named from org.apache.hudi.dataframe on.
# BUILD=spark4 or BUILD=hudi1.1 chooses that profile of Maven.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
target=$root/benchmarks/target
suffix=${BUILD:+-$BUILD}
classpath=$target/launch-classpath$suffix.txt
main=org.apache.hudi.dataframe.$1
shift
[[ $suffix =~ ^(|-spark4|-hudi1\.1)$ ]] || { echo "BUILD must be spark4 or hudi1.1, not '$BUILD'." >&2; exit 2; }

needs_build() {
  [[ ! -s $classpath || ! -d $target/classes$suffix ]] ||
    [[ -n $(find "$root"/pom.xml "$root"/{hudi-spark-dataframe,benchmarks}/{pom.xml,src/main} -newer "$classpath" | head -n 1) ]]
}

if needs_build; then
  command -v mvn >/dev/null || { echo "Maven is needed to build, but mvn is not on the PATH." >&2; exit 2; }
  echo "Building with Maven; the first time, this downloads Spark and Hudi." >&2
  rm -f "$classpath"
  (cd "$root" && mvn -B -q -ntp ${BUILD:+"-P$BUILD"} -pl benchmarks -am -Dmaven.test.skip -Dspotless.check.skip package \
    dependency:build-classpath "-Dmdep.outputFile=target/launch-classpath$suffix.txt") >&2
fi

export SPARK_LOCAL_IP=127.0.0.1
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" "@$root/.mvn/spark-jvm.args" "-Xms${HEAP:-6g}" "-Xmx${HEAP:-6g}" -XX:+UseParallelGC \
  -XX:ReservedCodeCacheSize=512m -Duser.timezone=UTC -Dfile.encoding=UTF-8 "-Dbenchmark.work=$target/work$suffix" \
  -cp "$target/classes$suffix:$(<"$classpath")${EXTRA_JARS:+:$EXTRA_JARS}" "$main" "$@"
