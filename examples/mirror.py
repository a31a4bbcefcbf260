"""Writes a temporary Hudi table from PySpark, and reads the same files as Iceberg and as Delta.

spark-submit --jars hudi-spark3.5-bundle_2.12-1.2.0.jar,hudi-mirror_2.12-0.1.0.jar mirror.py

That writes both mirrors. Only reading them needs Iceberg's and Delta's jars:

spark-submit --jars hudi-spark3.5-bundle_2.12-1.2.0.jar,hudi-mirror_2.12-0.1.0.jar \\
  --packages org.apache.iceberg:iceberg-spark-runtime-3.5_2.12:1.12.0,io.delta:delta-spark_2.12:3.3.3 mirror.py --read
"""

import argparse
import tempfile
from pathlib import Path

from pyspark.sql import SparkSession

SCHEMA = "trip_id STRING, city STRING, ts BIGINT, stops ARRAY<STRING>"

OPTIONS = {
    "hoodie.table.name": "trips",
    "hoodie.datasource.write.recordkey.field": "trip_id",
    "hoodie.datasource.write.partitionpath.field": "city",
    "hoodie.table.ordering.fields": "ts",
    # The one option that switches the mirror on.
    "hoodie.mirror.formats": "iceberg,delta",
    # Optional: raise an error if a sync fails, where the default would only log it.
    "hoodie.mirror.on.failure": "fail",
}


def start_spark(reads):
    extensions = [
        "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
        "org.apache.hudi.dataframe.mirror.HoodieMirrorExtension",
    ]
    builder = (
        SparkSession.builder.appName("mirror")
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
        .config("spark.sql.catalogImplementation", "in-memory")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.log.level", "ERROR")
    )
    if reads:
        extensions.append("io.delta.sql.DeltaSparkSessionExtension")
        builder = builder.config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        builder = builder.config("spark.databricks.delta.snapshotPartitions", "2")
    return builder.config("spark.sql.extensions", ",".join(extensions)).getOrCreate()


def upsert(spark, table, rows):
    spark.createDataFrame(rows, SCHEMA).write.format("hudi").options(**OPTIONS).mode("append").save(table)


def check(holds, message):
    if not holds:
        raise SystemExit(f"FAILED: {message}")


def main(spark, table, reads):
    upsert(spark, table, [("a", "lima", 1, ["port"]), ("b", "oslo", 1, [])])
    upsert(spark, table, [("a", "lima", 2, ["port", "market"]), ("c", "oslo", 1, None)])

    # This call is for tables that other jobs write. Here the writes have left it nothing to do.
    mirror = spark._jvm.org.apache.hudi.dataframe.mirror.Mirror
    for outcome in mirror.sync(spark._jsparkSession, table, {"hoodie.mirror.formats": "iceberg,delta"}):
        print(outcome.toString())
        check(outcome.kind().name() == "UNCHANGED", "the write did not sync its mirror")

    expected = [("a", "lima", 2, ["port", "market"]), ("b", "oslo", 1, []), ("c", "oslo", 1, None)]
    for table_format in ["iceberg", "delta"] if reads else []:
        found = spark.read.format(table_format).load(table).select("trip_id", "city", "ts", "stops").collect()
        rows = sorted(tuple(row) for row in found)
        print(f"As {table_format}:", rows)
        check(rows == expected, f"expected {expected}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--read", action="store_true", help="also read the table as Iceberg and as Delta")
    read = parser.parse_args().read
    with tempfile.TemporaryDirectory() as folder:
        main(start_spark(read), str(Path(folder, "trips")), read)
