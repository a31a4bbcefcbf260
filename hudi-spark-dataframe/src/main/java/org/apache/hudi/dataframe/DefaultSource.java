package org.apache.hudi.dataframe;

import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.hudi.HoodieEmptyRelation;
import org.apache.hudi.HoodieSparkSqlWriter;
import org.apache.hudi.dataframe.entry.OtherRelease;
import org.apache.hudi.dataframe.entry.WriteCall;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.entry.streaming.DataFrameSink;
import org.apache.hudi.dataframe.planning.OptionSources;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.shim.HudiSource;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.streaming.Sink;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.streaming.OutputMode;

/** Hudi's data source, with batch and streaming writes on the native path when the flag is on. Everything else is inherited. */
@SuppressWarnings("serial")
public class DefaultSource extends HudiSource {
    @Override
    protected BaseRelation save(
            SaveMode mode,
            Map<String, String> options,
            Dataset<Row> rows,
            Function<Map<String, String>, BaseRelation> legacy) {
        if (OtherRelease.isRunning(rows.sparkSession())) {
            OtherRelease.admit(rows.sparkSession(), options);
            return legacy.apply(options);
        }
        long start = System.nanoTime();
        WriteRequest request = WriteRequest.ofSave(mode, options, rows);
        if (!request.dataFrameOptions().enabled()) {
            return legacy.apply(new OptionSources(rows.sparkSession(), options).forLegacySave());
        }
        try {
            if (!WriteCall.run(
                            Duration.ofNanos(System.nanoTime() - start),
                            () -> request.bootstraps() ? Writes.bootstrap(request) : Writes.write(request))
                    .succeeded()) {
                throw new HoodieException("Failed to write to Hudi");
            }
        } finally {
            HoodieSparkSqlWriter.cleanup();
        }
        return new HoodieEmptyRelation(rows.sparkSession().sqlContext(), rows.schema());
    }

    @Override
    protected Sink sink(SparkSession spark, Map<String, String> options, OutputMode mode, Sink legacy) {
        if (OtherRelease.isRunning(spark)) {
            OtherRelease.admit(spark, options);
            return legacy;
        }
        return DataFrameSink.ifEnabled(spark, options, mode).orElse(legacy);
    }
}
