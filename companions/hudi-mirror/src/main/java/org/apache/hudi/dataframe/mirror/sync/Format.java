package org.apache.hudi.dataframe.mirror.sync;

import java.util.Locale;

/** What a table can be mirrored as. */
public enum Format {
    ICEBERG,
    DELTA;

    /** As {@code hoodie.mirror.formats} spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
