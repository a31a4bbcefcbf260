package org.apache.hudi.dataframe.commit;

import java.util.Map;
import org.apache.hudi.HoodieSparkSqlWriter;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Calls the legacy writer: with a request's rows to write them, and with none to commit what the native writer writes. */
public final class LegacyWriter {
    private LegacyWriter() {}

    /** Hudi's own source ignores the result too: a bootstrap that fails throws. */
    public static WriteOutcome bootstrap(WriteRequest request, Map<String, String> options) {
        HoodieSparkSqlWriter.bootstrap(
                request.spark().sqlContext(),
                request.mode(),
                Scala.map(options),
                request.rows(),
                scala.Option.empty(),
                scala.Option.empty(),
                scala.Option.empty());
        return WriteOutcome.returned();
    }

    public static WriteOutcome write(
            WriteRequest request,
            Map<String, String> options,
            Dataset<Row> rows,
            @Nullable SparkRDDWriteClient<?> client) {
        var result = HoodieSparkSqlWriter.write(
                request.spark().sqlContext(),
                request.mode(),
                Scala.map(options),
                rows,
                scala.Option.apply(request.streaming().orElse(null)),
                scala.Option.apply(client),
                scala.Option.apply(request.catalogSchema().map(Schemas::hudi).orElse(null)));
        return new WriteOutcome((Boolean) result._1(), result._2(), result._3(), result._4(), result._5());
    }
}
