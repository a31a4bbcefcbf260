package org.apache.hudi.dataframe.shim;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeExternalRowSorter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.collection.unsafe.sort.PrefixComparators;
import org.apache.spark.util.collection.unsafe.sort.RecordComparator;

/** Sorts a task's rows by one long column, with Spark's radix sort, spilling when memory runs short. */
public final class RowSorter {
    private final UnsafeExternalRowSorter sorter;

    public RowSorter(StructType schema, int column) {
        UnsafeExternalRowSorter.PrefixComputer prefixes = new UnsafeExternalRowSorter.PrefixComputer() {
            private final Prefix prefix = new Prefix();

            @Override
            public Prefix computePrefix(InternalRow row) {
                prefix.value = row.getLong(column);
                return prefix;
            }
        };
        RecordComparator ties = new RecordComparator() {
            @Override
            public int compare(
                    Object left, long leftOffset, int leftLength, Object right, long rightOffset, int rightLength) {
                return 0;
            }
        };
        try {
            long pageBytes = SparkEnv.get().memoryManager().pageSizeBytes();
            sorter = UnsafeExternalRowSorter.createWithRecordComparator(
                    schema, () -> ties, PrefixComparators.LONG, prefixes, pageBytes, true);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Copies the row. */
    public void add(UnsafeRow row) {
        try {
            sorter.insertRow(row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each row is valid until the next is taken. */
    public Iterator<InternalRow> sorted() {
        try {
            return Scala.javaIterator(sorter.sort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
