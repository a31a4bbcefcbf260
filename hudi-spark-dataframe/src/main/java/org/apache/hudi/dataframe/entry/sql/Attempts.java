package org.apache.hudi.dataframe.entry.sql;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.hudi.common.model.WriteConcurrencyMode;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.exception.HoodieWriteConflictException;

/** Repeats a whole statement after a conflict. A repeat of its write alone would bring back the rows that it read. */
final class Attempts {
    private static final String RETRIES = HoodieWriteConfig.NUM_RETRIES_ON_CONFLICT_FAILURES.key();

    private Attempts() {}

    /** Each attempt gets the table's config and schema as they are then. */
    static void run(SqlTable first, Consumer<SqlTable> attempt) {
        SqlTable table = first;
        for (int retries = retries(first.settings()); ; retries--) {
            try {
                attempt.accept(table);
                return;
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
        Map<String, String> once = SnapshotScan.withoutChoiceOfState(options);
        once.replace(RETRIES, "0");
        return once;
    }

    private static int retries(Map<String, String> settings) {
        String mode = settings.getOrDefault(
                HoodieWriteConfig.WRITE_CONCURRENCY_MODE.key(),
                HoodieWriteConfig.WRITE_CONCURRENCY_MODE.defaultValue());
        return WriteConcurrencyMode.supportsMultiWriter(mode)
                ? Integer.parseInt(settings.getOrDefault(RETRIES, "0"))
                : 0;
    }
}
