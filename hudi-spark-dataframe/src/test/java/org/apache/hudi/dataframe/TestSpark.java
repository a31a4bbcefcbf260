package org.apache.hudi.dataframe;

import org.apache.spark.sql.SparkSession;

/** The one Spark session that this module's tests share. */
public final class TestSpark {
    private static final SparkSession SESSION = SparkSession.builder()
            .master("local[2,2]") // A failed task gets a second attempt, as on a cluster.
            .config("spark.ui.enabled", "false")
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
            .config(
                    "spark.sql.extensions",
                    "org.apache.spark.sql.hudi.HoodieSparkSessionExtension," + HoodieDataFrameExtension.class.getName())
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.warehouse.dir", "target/warehouse")
            .getOrCreate();

    private TestSpark() {}

    public static SparkSession session() {
        return SESSION;
    }
}
