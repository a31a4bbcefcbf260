package org.apache.hudi.dataframe.files.pages;

import java.io.IOException;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.hudi.avro.HoodieAvroUtils;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.DefaultHoodieRecordPayload;
import org.apache.hudi.common.model.HoodieRecordDelegate;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.parquet.ColumnProbe;
import org.jspecify.annotations.Nullable;

/** Feeds a file's event-time range, which in Hudi covers the rows that are carried over too. */
final class EventTimes {
    private final ColumnProbe column;
    private final Schema type;
    private final boolean consistentTimestamps;

    /** Parses event times into the file's statistics without counting their rows as written. */
    private final WriteStatus parser = new WriteStatus();

    private long nextStored;

    EventTimes(ColumnProbe column, Schema type, boolean consistentTimestamps, HoodieWriteStat stat) {
        this.column = column;
        this.type = type;
        this.consistentTimestamps = consistentTimestamps;
        parser.setStat(stat);
    }

    /** The record metadata of the row just written. */
    Option<Map<String, String>> latest() {
        return metadata(column.latest());
    }

    /** Takes in the stored rows since the last change, and passes over the one at {@code position}. */
    void keepUpTo(long position) throws IOException {
        for (; nextStored < position; nextStored++) {
            parser.markSuccess((HoodieRecordDelegate) null, metadata(column.stored(nextStored)));
        }
        nextStored = position + 1;
    }

    private Option<Map<String, String>> metadata(@Nullable Object value) {
        if (value == null) {
            return Option.empty();
        }
        Object time = value instanceof Number
                ? HoodieAvroUtils.convertValueForAvroLogicalTypes(type, value, consistentTimestamps)
                : value;
        return Option.of(Map.of(DefaultHoodieRecordPayload.METADATA_EVENT_TIME_KEY, String.valueOf(time)));
    }
}
