package org.apache.hudi.dataframe.planning;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.HoodieSparkSqlWriter.StreamingWriteParams;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.TableRead;
import org.apache.hudi.dataframe.shim.HudiInternals;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/**
 * One write as an entry point states it, in the terms that the legacy writer takes.
 *
 * @param catalogSchema the schema of a catalog table that may have no commit yet
 * @param streaming set for a micro-batch of the streaming sink
 * @param sourceChanged whether something that the rows were planned from has since been evaluated to other rows
 *
 */
public record WriteRequest(
        SaveMode mode,
        Map<String, String> options,
        Dataset<Row> rows,
        Optional<Schema> catalogSchema,
        Optional<StreamingWriteParams> streaming,
        RowForm form,
        BooleanSupplier sourceChanged,
        TableRead read) {
    public WriteRequest(
            SaveMode mode,
            Map<String, String> options,
            Dataset<Row> rows,
            Optional<Schema> catalogSchema,
            Optional<StreamingWriteParams> streaming,
            RowForm form) {
        this(mode, options, rows, catalogSchema, streaming, form, () -> false, TableRead.NONE);
    }

    public static WriteRequest of(SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
        return new WriteRequest(mode, options, rows, Optional.empty(), Optional.empty(), RowForm.PLAIN);
    }

    /** A {@code df.write.save}. Our own options are left to {@link OptionSources}, which ranks the session's in its own order. */
    public static WriteRequest ofSave(SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
        Map<String, String> all = HudiInternals.withSessionOptions(rows.sparkSession(), options);
        all.keySet().removeIf(key -> DataFrameOptions.KEYS.contains(key) && !options.containsKey(key));
        return of(mode, all, rows);
    }

    public WriteRequest refusedIf(BooleanSupplier changed) {
        return new WriteRequest(mode, options, rows, catalogSchema, streaming, form, changed, read);
    }

    public WriteRequest readFrom(HoodieTimeline commits) {
        return after(new TableRead(Optional.of(commits), read.matched()));
    }

    public WriteRequest matchedIn(Predicate<Set<String>> partitions) {
        return after(new TableRead(read.commits(), Optional.of(partitions)));
    }

    private WriteRequest after(TableRead reading) {
        return new WriteRequest(mode, options, rows, catalogSchema, streaming, form, sourceChanged, reading);
    }

    public WriteRequest withOptions(Map<String, String> others) {
        return new WriteRequest(mode, others, rows, catalogSchema, streaming, form, sourceChanged, read);
    }

    /** Hudi's source tells this operation by the option alone. */
    public boolean bootstraps() {
        return WriteOperationType.BOOTSTRAP
                .value()
                .equals(options.get(DataSourceWriteOptions.OPERATION().key()));
    }

    /** Whether it comes from SQL, which returns the number of rows that it has changed. */
    boolean isStatement() {
        return catalogSchema.isPresent() || options.containsKey(DataSourceWriteOptions.SPARK_SQL_WRITES_PREPPED_KEY());
    }

    public SparkSession spark() {
        return rows.sparkSession();
    }

    /** The rows without the columns that only locate them or mark them. */
    public Dataset<Row> data() {
        Dataset<Row> data = rows.drop(HoodieRecord.HOODIE_META_COLUMNS.toArray(String[]::new));
        return form == RowForm.MERGED ? data.drop(Input.DELETE_COLUMN, Input.MOVES_OUT_COLUMN) : data;
    }

    public DataFrameOptions dataFrameOptions() {
        return DataFrameOptions.of(new OptionSources(spark(), options));
    }

    /** The options without ours, which Hudi would refuse where they override a table property. */
    public Map<String, String> hudiOptions() {
        Map<String, String> hudiOptions = new HashMap<>(options);
        DataFrameOptions.KEYS.forEach(hudiOptions::remove);
        return hudiOptions;
    }
}
