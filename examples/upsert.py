"""Upserts into a temporary Hudi table on the native path, from PySpark.

spark-submit --jars hudi-spark3.5-bundle_2.12-1.2.0.jar,hudi-spark-dataframe_2.12-0.1.0.jar upsert.py

As a client of a Spark Connect server on this machine, which has the jars, Kryo and the two extensions:

SPARK_REMOTE=sc://localhost python upsert.py
"""

import tempfile
import uuid
from pathlib import Path

from pyspark.sql import SparkSession

SCHEMA = "trip_id STRING, city STRING, ts BIGINT, fare DOUBLE"

OPTIONS = {
    "hoodie.table.name": "trips",
    "hoodie.datasource.write.recordkey.field": "trip_id",
    "hoodie.datasource.write.partitionpath.field": "city",
    "hoodie.table.ordering.fields": "ts",
    # The one option that switches the native path on.
    "hoodie.datasource.write.dataframe.path.enable": "true",
    # Optional: fail, where the default would hand an unsupported write to the legacy writer.
    "hoodie.datasource.write.dataframe.fallback": "fail",
}


def start_spark():
    return (
        SparkSession.builder.appName("native upsert")
        .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
        .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
        .config(
            "spark.sql.extensions",
            "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,"
            "org.apache.hudi.dataframe.HoodieDataFrameExtension",
        )
        .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
        .config("spark.sql.catalogImplementation", "in-memory")
        .config("spark.sql.shuffle.partitions", "2")
        .config("spark.log.level", "ERROR")
        .getOrCreate()
    )


def upsert(spark, table, rows):
    spark.createDataFrame(rows, SCHEMA).write.format("hudi").options(**OPTIONS).mode("append").save(table.as_uri())


def read(spark, table):
    rows = spark.read.format("hudi").load(table.as_uri()).select("trip_id", "city", "ts", "fare").collect()
    return sorted(tuple(row) for row in rows)


def writes(spark, table):
    """Who made each upsert, and what it did. A compaction or clustering would be a commit of its own."""
    query = """
        SELECT writer, rows_inserted, rows_updated, rows_late FROM hudi_writes(:table)
        WHERE operation = 'upsert' ORDER BY instant"""
    return [tuple(row) for row in spark.sql(query, args={"table": table.as_uri()}).collect()]


def check(holds, message):
    if not holds:
        raise SystemExit(f"FAILED: {message}")


def main(spark, table):
    print("Session:", type(spark).__module__)
    upsert(spark, table, [("a", "lima", 1, 10.0), ("b", "oslo", 5, 20.0)])
    # "a" changes, "b" comes too late to count, and "c" is new.
    upsert(spark, table, [("a", "lima", 2, 11.0), ("b", "oslo", 4, 99.0), ("c", "oslo", 1, 30.0)])

    expected = [("a", "lima", 2, 11.0), ("b", "oslo", 5, 20.0), ("c", "oslo", 1, 30.0)]
    rows = read(spark, table)
    print("Rows:", rows)
    check(rows == expected, f"expected {expected}")

    history = writes(spark, table)
    print("Writer, and rows inserted, updated and late:", history)
    check(history == [("native", 2, 0, 0), ("native", 1, 1, 1)], "the commits are not those of two native upserts")

    try:
        upsert(spark, table, [("a", "lima", 3, 12.0), (None, "oslo", 1, 40.0)])
    except Exception as error:
        reason = next((line for line in str(error).splitlines()[:3] if "trip_id" in line), None)
        check(reason is not None, f"the error does not begin by naming the key field: {error}")
        print("A null key is refused", reason)
    else:
        check(False, "a null key was accepted")
    check(read(spark, table) == expected and writes(spark, table) == history, "a refused write changed the table")
    print("The table is unchanged.")

    spark.sql("SET hoodie.datasource.write.dataframe.path.enable=true")
    # A server's catalog outlives its clients, so each run has a database of its own.
    database = f"example_{uuid.uuid4().hex}"
    spark.sql(f"CREATE DATABASE {database} LOCATION '{table.with_name(database).as_uri()}'")
    try:
        spark.sql(f"CREATE TABLE {database}.trips USING hudi LOCATION '{table.as_uri()}'")
        result = spark.sql(f"DELETE FROM {database}.trips WHERE city = 'oslo'").first()
    finally:
        spark.sql(f"DROP DATABASE {database} CASCADE")
    print("A statement returns", result)
    check(result.num_deleted_rows == 2 and read(spark, table) == expected[:1], "the statement did not delete two rows")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(start_spark(), Path(folder, "trips"))
