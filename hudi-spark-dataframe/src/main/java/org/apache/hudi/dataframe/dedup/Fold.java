package org.apache.hudi.dataframe.dedup;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.table.read.BufferedRecordMerger;
import org.apache.hudi.common.table.read.BufferedRecordMergerFactory;
import org.apache.hudi.common.table.read.BufferedRecords;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.batch.BatchColumn;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.dataframe.config.Columns;
import org.apache.hudi.dataframe.config.MergeRules;
import org.apache.hudi.dataframe.plan.Count;
import org.apache.hudi.dataframe.plan.Counts;
import org.apache.hudi.dataframe.plan.RowIterator;
import org.apache.hudi.dataframe.plan.RowStage;
import org.apache.hudi.dataframe.plan.Tally;
import org.apache.hudi.dataframe.plan.WriteContext;
import org.apache.hudi.dataframe.table.AvroRecords;
import org.apache.hudi.exception.HoodieIOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Folds the versions of a key into one row, in input order, for merge modes that combine columns. Hudi's own merger
 * does the folding; a key that occurs once passes through untouched.
 */
final class Fold implements RowStage.Step {
    private static final long serialVersionUID = 1L;

    private final HoodieWriteConfig config;
    private final MergeRules rules;
    private final StructType rowType;
    private final boolean global;
    private final Tally<Counts> tally;

    Fold(WriteContext write, StructType rowType) {
        this.config = write.config();
        this.rules = write.rules();
        this.rowType = rowType;
        this.global = write.settings().globalIndex();
        this.tally = write.ledger().open();
    }

    @Override
    public Iterator<InternalRow> apply(Iterator<InternalRow> input) {
        return new Folding(RowIterator.concat(List.of(input).iterator(), Function.identity()));
    }

    private final class Folding extends RowIterator<InternalRow> {
        private final RowIterator<InternalRow> rows;
        private final Counts counts = new Counts();
        private final AvroRecords records = new AvroRecords(config, rules, true);
        private final UnsafeProjection toUnsafe = UnsafeProjection.create(rowType);
        private final HoodieReaderContext<IndexedRecord> context = rules.avroContext();
        private final BufferedRecordMerger<IndexedRecord> merger = BufferedRecordMergerFactory.create(
                context,
                context.getMergeMode(),
                false,
                context.getRecordMerger().map(HoodieRecordUtils::mergerToPreCombineMode),
                Option.ofNullable(config.getPayloadClass()),
                records.schema(),
                rules.props(),
                rules.partialUpdateMode());
        private final Expression ordering = rules.ordering(Columns.of(records.type()));

        Folding(RowIterator<InternalRow> rows) {
            this.rows = rows;
        }

        @Override
        protected @Nullable InternalRow advance() {
            if (!rows.hasNext()) {
                tally.add(counts);
                return null;
            }
            InternalRow folded = rows.next().copy();
            while (rows.hasNext()
                    && same(folded, rows.peek(), BatchColumn.KEY)
                    && (global || same(folded, rows.peek(), BatchColumn.PARTITION))) {
                folded = fold(folded, rows.next());
                counts.increment(Count.SUPERSEDED);
            }
            return folded;
        }

        @SuppressWarnings("ReferenceEquality") // Hudi's merger returns the very record that wins.
        private InternalRow fold(InternalRow earlier, InternalRow later) {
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
                return (later.getBoolean(BatchColumn.IS_DELETE.index()) ? later : earlier).copy();
            }
            InternalRow data = records.toRow((GenericRecord) merged.getRecord());
            Object[] values = Scala.list(later.toSeq(rowType)).toArray();
            values[BatchColumn.IS_DELETE.index()] = false;
            values[BatchColumn.ORDERING.index()] = ordering.eval(data);
            values[BatchColumn.DATA.index()] = data;
            return toUnsafe.apply(new GenericInternalRow(values)).copy();
        }

        private BufferedRecord<IndexedRecord> record(InternalRow row) {
            HoodieKey key =
                    new HoodieKey(row.getString(BatchColumn.KEY.index()), row.getString(BatchColumn.PARTITION.index()));
            boolean delete = row.getBoolean(BatchColumn.IS_DELETE.index());
            HoodieRecord<?> record = records.toRecord(
                    key, row.getStruct(BatchColumn.DATA.index(), records.type().size()), delete);
            return BufferedRecords.fromHoodieRecord(
                    record,
                    records.schema(),
                    context.getRecordContext(),
                    rules.props(),
                    rules.orderingFields().toArray(String[]::new),
                    DeleteContext.fromRecordSchema(rules.props(), records.schema()));
        }
    }

    private static boolean same(InternalRow left, InternalRow right, BatchColumn column) {
        return left.getUTF8String(column.index()).equals(right.getUTF8String(column.index()));
    }
}
