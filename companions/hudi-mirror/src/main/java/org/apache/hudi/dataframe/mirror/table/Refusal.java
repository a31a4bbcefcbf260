package org.apache.hudi.dataframe.mirror.table;

import java.util.Locale;
import org.apache.hudi.exception.HoodieException;

/** Why a table cannot be mirrored. The name begins the message, and the manual explains each. */
public enum Refusal {
    BAD_OPTION,
    NO_TABLE,
    FILE_FORMAT,
    BOOTSTRAP,
    DROPPED_PARTITION_COLUMNS,
    LOG_FILES,
    COLUMN_TYPE,
    RENAMED_COLUMN,
    CHANGED_TYPE,
    TWO_LEVEL_LIST,
    FIELD_IDS,
    HYBRID_CALENDAR,
    FOREIGN_TABLE;

    /** The way out wherever stored files are the obstacle. */
    public static final String REWRITE = "Rewrite such files with the mirror on, by INSERT OVERWRITE or by clustering";

    @SuppressWarnings("AnnotateFormatMethod") // Error Prone's annotations are not on the class path.
    public HoodieException of(String template, Object... values) {
        return new HoodieException("[" + name() + "] " + String.format(Locale.ROOT, template, values));
    }
}
