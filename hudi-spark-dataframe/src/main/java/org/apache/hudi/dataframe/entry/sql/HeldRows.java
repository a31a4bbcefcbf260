package org.apache.hudi.dataframe.entry.sql;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.dataframe.accounting.CountedRows;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.storage.StorageLevel;

/** Keeps rows that several queries of one statement read on the executors' disks, in their order. */
final class HeldRows implements AutoCloseable {
    private final List<RDD<InternalRow>> held = new ArrayList<>();
    private final List<Tally<Counts>> watches = new ArrayList<>();

    Dataset<Row> hold(Dataset<Row> rows) {
        return Datasets.planned(rows, planned -> {
            RDD<InternalRow> copies = planned.toJavaRDD()
                    .map(InternalRow::copy)
                    .persist(StorageLevel.DISK_ONLY())
                    .rdd();
            held.add(copies);
            return copies;
        });
    }

    /** The same rows, with {@link #sawChange} telling if the loss of an executor has them evaluated to others. */
    Dataset<Row> watch(Dataset<Row> rows) {
        Tally<Counts> tally = Tally.register(rows.sparkSession().sparkContext(), new Counts());
        watches.add(tally);
        return Datasets.planned(
                rows,
                planned -> planned.toJavaRDD()
                        .mapPartitions(part -> new CountedRows(part, row -> CountedRows.hashBytes(row, 0), tally))
                        .rdd());
    }

    boolean sawChange() {
        return watches.stream().anyMatch(Tally::diverged);
    }

    @Override
    public void close() {
        held.forEach(rows -> rows.unpersist(false));
    }
}
