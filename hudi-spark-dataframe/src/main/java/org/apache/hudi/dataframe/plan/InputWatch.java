package org.apache.hudi.dataframe.plan;

import java.util.Iterator;
import org.apache.hudi.dataframe.compat.Datasets;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.jspecify.annotations.Nullable;

/** Notices when rows that several queries read come out differently on a second evaluation. */
public final class InputWatch {
    private final Tally<Counts> tally;

    public InputWatch(SparkContext spark) {
        this.tally = Tally.register(spark, new Counts());
    }

    /** The same rows, watched. Planning them may already run their shuffles. */
    public Dataset<Row> watched(Dataset<Row> rows) {
        Tally<Counts> shipped = tally;
        return Datasets.planned(
                rows,
                planned -> planned.toJavaRDD()
                        .mapPartitions(part -> summed(part, shipped))
                        .rdd());
    }

    public boolean sawChange() {
        return tally.diverged();
    }

    private static Iterator<InternalRow> summed(Iterator<InternalRow> rows, Tally<Counts> tally) {
        return new RowIterator<InternalRow>() {
            private final Counts counts = new Counts();

            @Override
            protected @Nullable InternalRow advance() {
                if (!rows.hasNext()) {
                    tally.add(counts);
                    return null;
                }
                UnsafeRow row = (UnsafeRow) rows.next();
                counts.add(
                        Count.CHECKSUM,
                        XXH64.hashUnsafeBytes(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0));
                return row;
            }
        };
    }
}
