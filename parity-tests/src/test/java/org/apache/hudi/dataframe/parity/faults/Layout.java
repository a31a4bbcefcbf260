package org.apache.hudi.dataframe.parity.faults;

import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.FILE_LISTING;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.METADATA;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.TIMELINE_SERVER;
import static org.apache.hudi.dataframe.parity.harness.Options.key;
import static org.apache.hudi.dataframe.parity.harness.Options.partition;
import static org.apache.hudi.dataframe.parity.harness.Options.secondaryIndex;

/** The kinds of table that faults are tried on. All have a metadata table. */
enum Layout {
    COPY_ON_WRITE(COW + METADATA + TIMELINE_SERVER + "hoodie.metadata.index.column.stats.file.group.count=1;"),
    MERGE_ON_READ(MOR + FILE_LISTING + TIMELINE_SERVER),
    COPY_ON_WRITE_INDEXED(COW + RECORD_INDEX + secondaryIndex("v") + "hoodie.embed.timeline.server=false;"),
    MERGE_ON_READ_INDEXED(MOR + RECORD_INDEX + "hoodie.embed.timeline.server=false;"),

    CHANGE_CAPTURE(COW + FILE_LISTING + GLOBAL_SIMPLE + TIMELINE_SERVER + "hoodie.table.cdc.enabled=true;"),
    BUCKETS(MOR + FILE_LISTING + BUCKET + TIMELINE_SERVER),
    MERGE_ON_READ_CAPTURED(MOR + FILE_LISTING + TIMELINE_SERVER + "hoodie.table.cdc.enabled=true;"),
    PARTIAL_UPDATE(COW + FILE_LISTING + PARTIAL_UPDATES + TIMELINE_SERVER);

    private final String options;

    Layout(String options) {
        this.options = options;
    }

    String options() {
        return key("id") + partition("p") + ORDERED + "hoodie.table.name=t;hoodie.index.bloom.num_entries=200;"
                + options;
    }

    boolean mergesOnRead() {
        return options.contains(MOR);
    }
}
