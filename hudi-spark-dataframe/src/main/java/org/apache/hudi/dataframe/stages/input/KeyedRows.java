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
import java.util.function.LongSupplier;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.accounting.CountedRows;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.plan.Input;
import org.apache.hudi.dataframe.plan.Layout;
import org.apache.hudi.dataframe.plan.Locator;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.keys.BucketExpression;
import org.apache.hudi.dataframe.rows.keys.KeyExpressions;
import org.apache.hudi.dataframe.rows.keys.PartitionGuard;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.hudi.dataframe.stages.RowStage;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The first stage: the user's query, projected to the table's schema and given its {@link BatchColumn}s. */
public record KeyedRows(SparkPlan operator, LongSupplier estimatedBytes) {
    public static final String NODE = "HoodieInput";

    private static final String KEY = HoodieRecord.RECORD_KEY_METADATA_FIELD;
    private static final String PARTITION = HoodieRecord.PARTITION_PATH_METADATA_FIELD;
    private static final String FILE = HoodieRecord.FILENAME_METADATA_FIELD;
    private static final String SEQUENCE_NUMBER = HoodieRecord.COMMIT_SEQNO_METADATA_FIELD;

    public static KeyedRows of(WriteContext write) {
        QueryExecution query = project(write).queryExecution();
        SparkPlan rows = query.executedPlan();
        if (write.plan().layout().placement() instanceof Layout.InPlace own
                && own.maxTasks().isPresent()
                && !write.plan().shufflesByKey()) {
            rows = new CoalesceExec(own.maxTasks().getAsInt(), rows);
        }
        Tally<Counts> tally = write.ledger().open();
        return new KeyedRows(
                new RowStage(NODE, rows, input -> new CountedRows(input, KeyedRows::hash, tally)),
                () -> Datasets.estimatedBytes(query.optimizedPlan()));
    }

    private static Dataset<Row> project(WriteContext write) {
        WritePlan plan = write.plan();
        Input.Form form = plan.input().form();
        boolean namesRows = plan.files().effect().isExact();
        List<Column> columns = new ArrayList<>(
                WriterSchemaProjection.columns(write.rows(), plan.input().writerSchema()));
        if (form != Input.Form.NEW) {
            columns.addAll(List.of(col(KEY), col(PARTITION), col(FILE)));
        }
        if (form == Input.Form.MERGED) {
            columns.addAll(List.of(col(Input.DELETE_COLUMN), col(Input.MOVES_OUT_COLUMN)));
        }
        if (namesRows) {
            columns.add(col(SEQUENCE_NUMBER));
        }
        Dataset<Row> rows = write.rows().select(columns.toArray(Column[]::new));

        Map<BatchColumn, Column> batch = new EnumMap<>(BatchColumn.class);
        batch.putAll(form == Input.Form.STORED ? carriedKeys() : builtKeys(rows, plan, write.instant()));
        batch.putAll(plan.deletes() ? deletes() : values(rows, plan));
        batch.put(
                BatchColumn.FILE_ID,
                form == Input.Form.NEW ? Catalyst.noText() : functions.substring_index(col(FILE), "_", 1));
        batch.put(BatchColumn.MOVES_OUT, form == Input.Form.MERGED ? col(Input.MOVES_OUT_COLUMN) : lit(false));
        batch.put(BatchColumn.SEQUENCE_NUMBER, namesRows ? col(SEQUENCE_NUMBER) : Catalyst.noText());
        Dataset<Row> keyed = select(rows, batch);

        batch.replaceAll((column, value) -> col(column.columnName()));
        Column key = col(BatchColumn.KEY.columnName());
        batch.put(BatchColumn.KEY_HASH, functions.xxhash64(key));
        batch.put(BatchColumn.INPUT_POSITION, functions.monotonically_increasing_id());
        if (plan.locator() instanceof Locator.Bucket buckets) {
            batch.put(BatchColumn.FILE_ID, bucket(key, buckets));
        }
        return select(keyed, batch);
    }

    private static Map<BatchColumn, Column> builtKeys(Dataset<Row> rows, WritePlan plan, String instant) {
        Input input = plan.input();
        KeyExpressions keys = input.keys();
        Column key = keys.recordKey(rows, instant);
        Column path = keys.partitionPath(rows);
        Column partition = plan.addsRows() ? PartitionGuard.withExactTimes(rows, input.keySettings(), path) : path;
        return input.form() == Input.Form.MERGED
                ? Map.of(
                        BatchColumn.KEY,
                        functions.coalesce(col(KEY), key),
                        BatchColumn.PARTITION,
                        functions.coalesce(col(PARTITION), partition))
                : Map.of(BatchColumn.KEY, key, BatchColumn.PARTITION, partition);
    }

    private static Map<BatchColumn, Column> carriedKeys() {
        return Map.of(BatchColumn.KEY, required(KEY), BatchColumn.PARTITION, required(PARTITION));
    }

    private static Column required(String metaColumn) {
        String refusal = Refusal.BAD_KEY.message("Cannot change a row whose " + metaColumn + " is null");
        return functions.coalesce(col(metaColumn), functions.raise_error(lit(refusal)));
    }

    private static Map<BatchColumn, Column> deletes() {
        return Map.of(
                BatchColumn.IS_DELETE, lit(true),
                BatchColumn.ORDERING, lit(null).cast(DataTypes.IntegerType),
                BatchColumn.DATA, lit(null).cast(new StructType()));
    }

    private static Map<BatchColumn, Column> values(Dataset<Row> rows, WritePlan plan) {
        Function<String, Optional<Expression>> columns = Columns.of(Catalyst.output(rows));
        Column delete = plan.rules()
                .isDelete(columns)
                .filter(marked -> plan.input().deleteMarkers() == Input.DeleteMarkers.DELETE)
                .map(Catalyst::column)
                .orElse(lit(false));
        for (String field : plan.input().neverNull()) {
            Expression refusal = new NullOrdering(field).call(Literal.TrueLiteral(), DataTypes.BooleanType);
            Column missing = Columns.path(columns, field)
                    .map(value -> Catalyst.column(value).isNull())
                    .orElse(lit(false));
            delete = functions.when(missing, Catalyst.column(refusal)).otherwise(delete);
        }
        Column ordering = plan.changesRows() || plan.dedup() != WritePlan.Dedup.NONE
                ? Catalyst.column(MergeRules.ordering(plan.input().orderingFields(), columns))
                : lit(null).cast(DataTypes.IntegerType);
        Column data = functions.struct(Arrays.stream(plan.files().dataType().fieldNames())
                .map(name -> Catalyst.column(columns.apply(name).orElseThrow()))
                .toArray(Column[]::new));
        if (plan.input().form() == Input.Form.MERGED) {
            // A delete clause deletes the row that it matched, whatever the ordering values are.
            Column kept = functions.not(col(Input.DELETE_COLUMN));
            delete = functions.when(kept, delete).otherwise(true);
            ordering = functions.when(kept, ordering);
            data = functions.when(kept, data);
        }
        return Map.of(BatchColumn.IS_DELETE, delete, BatchColumn.ORDERING, ordering, BatchColumn.DATA, data);
    }

    private record NullOrdering(String field) implements RowFunction {
        @Override
        public Object apply(Object unused) {
            throw new IllegalArgumentException(Refusal.NULL_ORDERING_VALUE.message(
                    "Cannot write a row whose ordering field '" + field + "' is null"));
        }

        @Override
        public String toString() {
            return "refuse_null_ordering";
        }
    }

    /** The bucket's number as file ids begin with it. */
    private static Column bucket(Column key, Locator.Bucket buckets) {
        Column bucket =
                Catalyst.column(BucketExpression.of(Catalyst.expression(key), buckets.fields(), buckets.count()));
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
