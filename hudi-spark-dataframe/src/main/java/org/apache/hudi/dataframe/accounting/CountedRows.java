package org.apache.hudi.dataframe.accounting;

import java.util.Iterator;
import java.util.function.ToLongFunction;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.jspecify.annotations.Nullable;

/** Passes a task's input on, and at its end reports the number of rows and the sum of their hashes. */
public final class CountedRows extends RowIterator<InternalRow> {
    private final Iterator<InternalRow> rows;
    private final ToLongFunction<UnsafeRow> hash;
    private final Tally<Counts> tally;
    private long count;
    private long checksum;

    public CountedRows(Iterator<InternalRow> rows, ToLongFunction<UnsafeRow> hash, Tally<Counts> tally) {
        this.rows = rows;
        this.hash = hash;
        this.tally = tally;
    }

    public static long hashBytes(UnsafeRow row, long seed) {
        return XXH64.hashUnsafeBytes(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), seed);
    }

    @Override
    protected @Nullable InternalRow advance() {
        if (!rows.hasNext()) {
            Counts counts = new Counts();
            counts.add(Count.INPUT, count);
            counts.add(Count.CHECKSUM, checksum);
            tally.add(counts);
            return null;
        }
        UnsafeRow row = (UnsafeRow) rows.next();
        count++;
        checksum += hash.applyAsLong(row);
        return row;
    }
}
