package org.apache.hudi.dataframe.accounting;

import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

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
                        .mapPartitions(part -> new CountedRows(part, row -> CountedRows.hashBytes(row, 0), shipped))
                        .rdd());
    }

    public boolean sawChange() {
        return tally.diverged();
    }
}
