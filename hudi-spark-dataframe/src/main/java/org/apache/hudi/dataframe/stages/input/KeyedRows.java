package org.apache.hudi.dataframe.stages.input;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.accounting.CountedRows;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.planning.RowForm;
import org.apache.hudi.dataframe.planning.WriteSettings;
import org.apache.hudi.dataframe.rows.keys.BucketExpression;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The first stage: the user's query, projected to the table's schema and given its {@link BatchColumn}s. */
public final class KeyedRows {
    public static final String NODE = "HoodieInput";

    private KeyedRows() {}

    /** The instant goes into generated keys. */
    public static SparkPlan of(WriteContext write, String instant) {
        SparkPlan rows = project(write, instant).queryExecution().executedPlan();
        Tally<Counts> tally = write.ledger().open();
        return new RowStage(NODE, rows.output(), rows, input -> new CountedRows(input, KeyedRows::hash, tally));
    }

    private static Dataset<Row> project(WriteContext write, String instant) {
        WriteSettings settings = write.settings();
        List<Column> columns =
                new ArrayList<>(WriterSchemaProjection.columns(settings.rows(), settings.writerSchema()));
        if (settings.merged()) {
            columns.add(col(RowForm.DELETE_COLUMN));
        }
        if (settings.prepped() || settings.merged()) {
            Stream.of(
                            HoodieRecord.RECORD_KEY_METADATA_FIELD,
                            HoodieRecord.PARTITION_PATH_METADATA_FIELD,
                            HoodieRecord.FILENAME_METADATA_FIELD)
                    .forEach(name -> columns.add(col(name)));
        }
        boolean namesRows = settings.namesStoredRows();
        if (namesRows) {
            columns.add(col(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD));
        }
        Dataset<Row> rows = settings.rows().select(columns.toArray(Column[]::new));

        Map<BatchColumn, Column> batch = new EnumMap<>(BatchColumn.class);
        batch.putAll(settings.prepped() ? carriedKeys() : Map.of());
        batch.putAll(settings.prepped() && !settings.merged() ? Map.of() : builtKeys(rows, settings, instant));
        batch.putAll(settings.deletes() ? deletes() : values(rows, write));
        if (settings.prepped() || (settings.merged() && !settings.bucketed())) {
            batch.put(
                    BatchColumn.FILE_ID, functions.substring_index(col(HoodieRecord.FILENAME_METADATA_FIELD), "_", 1));
        }
        batch.put(
                BatchColumn.SEQUENCE_NUMBER,
                namesRows
                        ? col(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD)
                        : lit(null).cast(DataTypes.StringType));
        Dataset<Row> keyed = select(rows, batch);

        batch.replaceAll((column, value) -> col(column.columnName()));
        Column key = col(BatchColumn.KEY.columnName());
        batch.put(BatchColumn.KEY_HASH, functions.xxhash64(key));
        batch.put(BatchColumn.INPUT_POSITION, functions.monotonically_increasing_id());
        batch.computeIfAbsent(BatchColumn.FILE_ID, column -> bucket(key, settings));
        return select(keyed, batch);
    }

    private static Map<BatchColumn, Column> builtKeys(Dataset<Row> rows, WriteSettings settings, String instant) {
        KeyExpressions keys = KeyExpressions.of(settings.config().getProps(), settings.writerSchema());
        Column key = keys.recordKey(rows, instant);
        Column partition = keys.partitionPath(rows);
        if (settings.merged()) {
            key = functions.coalesce(col(HoodieRecord.RECORD_KEY_METADATA_FIELD), key);
            partition = functions.coalesce(col(HoodieRecord.PARTITION_PATH_METADATA_FIELD), partition);
        }
        return Map.of(BatchColumn.KEY, key, BatchColumn.PARTITION, partition);
    }

    private static Map<BatchColumn, Column> carriedKeys() {
        return Map.of(
                BatchColumn.KEY, required(HoodieRecord.RECORD_KEY_METADATA_FIELD),
                BatchColumn.PARTITION, required(HoodieRecord.PARTITION_PATH_METADATA_FIELD));
    }

    private static Column required(String metaColumn) {
        return functions.coalesce(
                col(metaColumn), functions.raise_error(lit("Cannot change a row whose " + metaColumn + " is null")));
    }

    private static Map<BatchColumn, Column> deletes() {
        return Map.of(
                BatchColumn.IS_DELETE, lit(true),
                BatchColumn.ORDERING, lit(null).cast(DataTypes.IntegerType),
                BatchColumn.DATA, lit(null).cast(new StructType()));
    }

    private static Map<BatchColumn, Column> values(Dataset<Row> rows, WriteContext write) {
        Function<String, Optional<Expression>> columns =
                Columns.of(rows.queryExecution().analyzed().output());
        Optional<Column> marker = write.rules().deleteMarker(columns).map(Column::new);
        if (write.settings().merged()) {
            marker = Optional.of(marker.orElse(lit(false)).or(col(RowForm.DELETE_COLUMN)));
        }
        boolean ordered = write.settings().changesRows() || write.settings().deduplicates();
        Column ordering = ordered
                ? new Column(write.rules().ordering(columns))
                : lit(null).cast(DataTypes.IntegerType);
        Column[] stored = Arrays.stream(write.settings().fileType().fieldNames())
                .map(name -> new Column(columns.apply(name).orElseThrow()))
                .toArray(Column[]::new);
        Column data = functions.struct(stored);
        if (write.settings().merged()) {
            // A delete clause deletes the row that it matched, whatever the ordering values are.
            Column kept = functions.not(col(RowForm.DELETE_COLUMN));
            ordering = functions.when(kept, ordering);
            data = functions.when(kept, data);
        }
        return Map.of(
                BatchColumn.IS_DELETE, marker.orElse(lit(false)),
                BatchColumn.ORDERING, ordering,
                BatchColumn.DATA, data);
    }

    /** The bucket's number as file ids begin with it, or null. */
    private static Column bucket(Column key, WriteSettings settings) {
        if (!settings.bucketed()) {
            return lit(null).cast(DataTypes.StringType);
        }
        HoodieWriteConfig config = settings.config();
        List<String> fields = Arrays.asList(config.getBucketIndexHashField().split(",", -1));
        Column bucket = new Column(BucketExpression.of(key.expr(), fields, config.getBucketIndexNumBuckets()));
        return functions.lpad(
                bucket.cast(DataTypes.StringType),
                BucketIdentifier.bucketIdStr(0).length(),
                "0");
    }

    private static Dataset<Row> select(Dataset<Row> rows, Map<BatchColumn, Column> columns) {
        return rows.select(columns.entrySet().stream()
                .map(column -> column.getValue().as(column.getKey().columnName()))
                .toArray(Column[]::new));
    }

    private static long hash(UnsafeRow row) {
        long seed = row.getLong(BatchColumn.KEY_HASH.index()) + (row.getBoolean(BatchColumn.IS_DELETE.index()) ? 1 : 0);
        // The data may lack the partition columns.
        long place = XXH64.hashUTF8String(row.getUTF8String(BatchColumn.PARTITION.index()), seed);
        UnsafeRow data = row.getStruct(BatchColumn.DATA.index(), 0);
        return data == null ? place : CountedRows.hashBytes(data, place);
    }
}
