package org.apache.hudi.dataframe.stages.dedup;

import java.io.IOException;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecordMerger;
import org.apache.hudi.common.table.read.BufferedRecordMergerFactory;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.plan.EventOrder;
import org.apache.hudi.dataframe.plan.MergeRules;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.rows.schema.UnavailableValues;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.stages.input.BatchColumn;
import org.apache.hudi.dataframe.table.AvroRecords;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;

/** Folds two versions of a key into one row with Hudi's own merger, for merge modes that combine columns. */
final class Fold implements BinaryOperator<InternalRow> {
    private final MergeRules rules;
    private final StructType rowType;
    private final AvroRecords records;
    private final UnsafeProjection toUnsafe;
    private final HoodieReaderContext<IndexedRecord> context;
    private final BufferedRecordMerger<IndexedRecord> merger;
    private final Expression ordering;
    private final LatestWins latest;
    private final Optional<UnavailableValues> unavailable;

    Fold(HoodieWriteConfig config, MergeRules rules, StructType rowType) {
        this.rules = rules;
        this.rowType = rowType;
        this.records = new AvroRecords(config, rules, true);
        this.toUnsafe = UnsafeProjection.create(rowType);
        this.context = rules.avroContext();
        this.merger = BufferedRecordMergerFactory.create(
                context,
                context.getMergeMode(),
                false,
                context.getRecordMerger().map(HoodieRecordUtils::mergerToPreCombineMode),
                Option.ofNullable(config.getPayloadClass()),
                records.schema(),
                rules.props(),
                rules.partialUpdateMode());
        this.ordering = rules.ordering(Columns.of(records.type()));
        this.latest = new LatestWins(rules, rowType);
        this.unavailable = rules.unavailableValue().map(value -> new UnavailableValues(value, records.type()));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Hudi's merger returns the very record that wins.
    public InternalRow apply(InternalRow earlier, InternalRow later) {
        if (isDelete(later) && EventOrder.looksUnordered(ordering.eval(data(later))) && rules.ordersDeletes()) {
            return latest.apply(earlier, later);
        }
        BufferedRecord<IndexedRecord> earlierRecord = record(earlier);
        BufferedRecord<IndexedRecord> merged;
        try {
            merged = merger.deltaMerge(record(later), earlierRecord).orElse(earlierRecord);
        } catch (IOException e) {
            throw new HoodieIOException(
                    "Cannot merge two rows with key " + later.getUTF8String(BatchColumn.KEY.index()), e);
        }
        if (merged == earlierRecord) {
            return earlier;
        }
        if (merged.isDelete() || merged.getRecord() == null) {
            return isDelete(later) ? later : earlier;
        }
        InternalRow data = records.toRow((GenericRecord) merged.getRecord());
        if (unavailable.isPresent() && !isDelete(earlier)) {
            // The payload class fills these in from a stored row, but not from another row of the batch.
            data = unavailable.get().filled(data, data(earlier));
        }
        Object[] values = Scala.list(later.toSeq(rowType)).toArray();
        values[BatchColumn.IS_DELETE.index()] = false;
        values[BatchColumn.ORDERING.index()] = ordering.eval(data);
        values[BatchColumn.DATA.index()] = data;
        return toUnsafe.apply(new GenericInternalRow(values)).copy();
    }

    private BufferedRecord<IndexedRecord> record(InternalRow row) {
        HoodieKey key =
                new HoodieKey(row.getString(BatchColumn.KEY.index()), row.getString(BatchColumn.PARTITION.index()));
        return BufferedRecords.fromHoodieRecord(
                records.toRecord(key, data(row), isDelete(row)),
                records.schema(),
                context.getRecordContext(),
                rules.props(),
                rules.orderingFields().toArray(String[]::new),
                DeleteContext.fromRecordSchema(rules.props(), records.schema()));
    }

    private InternalRow data(InternalRow row) {
        return row.getStruct(BatchColumn.DATA.index(), records.type().size());
    }

    private static boolean isDelete(InternalRow row) {
        return row.getBoolean(BatchColumn.IS_DELETE.index());
    }
}
