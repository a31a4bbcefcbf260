package org.apache.hudi.dataframe.ingest.source.hudi;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.ingest.api.SourceSettings;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A Hudi table's change feed: its new and changed rows, and the last values of its deleted ones.
 *
 * <p>It compares the changed file groups at both positions. That needs no change capture on the table, and keeps the
 * columns' types, which the JSON images of Hudi's change query lose.
 */
public final class HudiChangeSource extends HudiTableSource {
    private static final String DELETED = HoodieRecord.HOODIE_IS_DELETED_FIELD;

    public HudiChangeSource(SparkSession spark, SourceSettings settings, Path path) {
        super(spark, settings, path);
    }

    @Override
    void requireUncleaned(String position) {
        if (timeline().snapshotAt(position).filter(timeline()::keeps).isEmpty()) {
            throw settings.cannotContinue(
                    "The table's state as of " + position + " has been cleaned, so the rows that were"
                            + " deleted since are unknown. After a reset, they stay in the target.");
        }
    }

    @Override
    public Dataset<Row> read(String from, String to) {
        TablePosition start = TablePosition.parse(from);
        if (from.equals(to) || start.equals(TablePosition.BEGINNING)) {
            return super.read(from, to).withColumn(DELETED, flag(false));
        }
        Set<HoodieFileGroupId> touched = timeline()
                .touched(
                        start.instant(),
                        timeline().snapshotAt(TablePosition.parse(to).instant()).orElseThrow());
        Predicate<FileSlice> isTouched = slice -> touched.contains(slice.getFileGroupId());
        Dataset<Row> before = snapshot(from, isTouched);
        // A clustering that completes just now has moved rows into file groups that the round's timeline does not name.
        Dataset<Row> after = snapshot(to, isTouched.or(slice -> isNewer(slice, start.instant())));
        Column sameKey = Stream.of(HoodieRecord.RECORD_KEY_METADATA_FIELD, HoodieRecord.PARTITION_PATH_METADATA_FIELD)
                .map(field -> before.col(field).equalTo(after.col(field)))
                .reduce(Column::and)
                .orElseThrow();
        Dataset<Row> deleted = before.join(after, sameKey, "left_anti").withColumn(DELETED, flag(true));
        Dataset<Row> changed = writtenAfter(start.instant(), after).withColumn(DELETED, flag(false));
        // Deletes come first, so that a row that has moved to another partition wins a tie with its own delete.
        return changed.limit(0).unionByName(deleted, true).unionByName(changed, true);
    }

    @Override
    public Dataset<Row> readAll(String to) {
        return super.readAll(to).withColumn(DELETED, flag(false));
    }

    /** Nullable, since Hudi adds no other column to a target that has rows. */
    private static Column flag(boolean deleted) {
        return when(lit(true), deleted);
    }
}
