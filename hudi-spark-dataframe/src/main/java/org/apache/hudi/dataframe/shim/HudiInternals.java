package org.apache.hudi.dataframe.shim;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.HoodieSparkSqlWriter.StreamingWriteParams;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Steps of the legacy writer that are no part of its API. */
public final class HudiInternals {
    static final HoodieSparkSqlWriterInternal WRITER = new HoodieSparkSqlWriterInternal();

    private HudiInternals() {}

    /** The options merged with Hudi's defaults and the table's config, which is null for a table that starts anew. */
    public static Map<String, String> parameters(
            Map<String, String> options,
            @Nullable HoodieTableConfig table,
            SaveMode mode,
            Optional<StreamingWriteParams> stream) {
        Tuple2<scala.collection.Map<String, String>, ?> merged =
                BoundCall.MERGE_PARAMETERS.on(WRITER, Scala.map(options), table, mode, stream.isPresent());
        return Scala.javaMap(merged._1());
    }

    /** A save's options, over those that this release's data source takes from the session. */
    public static Map<String, String> withSessionOptions(SparkSession spark, Map<String, String> options) {
        return BoundCall.SESSION_OPTIONS.exists()
                ? Scala.javaMap(BoundCall.SESSION_OPTIONS.<scala.collection.Map<String, String>>on(
                        null, spark.sqlContext(), Scala.map(options)))
                : new HashMap<>(options);
    }

    public static WriteOperationType operation(HoodieConfig parameters, Map<String, String> given, Dataset<Row> rows) {
        return WRITER.deduceOperation(parameters, Scala.map(given), rows);
    }

    /** The sync to Hive and other catalogs that ends a write. Does nothing unless the parameters switch it on. */
    public static void syncCatalogs(
            SparkSession spark, Map<String, String> parameters, String path, StructType columns) {
        BoundCall.SYNC_CATALOGS.on(
                WRITER, spark, new HoodieConfig(TypedProperties.fromMap(parameters)), new Path(path), columns);
    }
}
