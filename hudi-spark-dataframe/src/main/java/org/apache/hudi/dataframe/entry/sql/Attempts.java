package org.apache.hudi.dataframe.entry.sql;

import java.util.Map;
import java.util.function.Function;
import org.apache.hudi.dataframe.planning.Retries;
import org.apache.hudi.exception.HoodieWriteConflictException;

/** Repeats a whole statement after a conflict. A repeat of its write alone would bring back the rows that it read. */
final class Attempts {
    private Attempts() {}

    /** Each attempt gets the table's config and schema as they are then. */
    static <T> T run(SqlTable first, Function<SqlTable, T> attempt) {
        SqlTable table = first;
        for (int retries = Retries.of(first.settings()); ; retries--) {
            try {
                return attempt.apply(table);
            } catch (HoodieWriteConflictException conflict) {
                if (retries <= 0) {
                    throw conflict;
                }
                table = SqlTable.of(first.spark(), first.catalog().table());
            }
        }
    }

    /** The options of a write that does not retry by itself, and merges with the latest rows. */
    static Map<String, String> optionsOfOne(Map<String, String> options) {
        return Retries.without(SnapshotScan.withoutChoiceOfState(options));
    }
}
