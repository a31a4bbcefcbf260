package org.apache.hudi.dataframe.ingest.source.hudi;

import org.apache.hudi.dataframe.ingest.api.IngestException;
import org.apache.hudi.dataframe.ingest.config.Json;

/**
 * A Hudi table's position: every write that began up to {@code instant} has been read.
 *
 * @param completed when the last of those writes completed; empty if the instant is a time and not a write
 */
record TablePosition(String instant, String completed) {
    static final TablePosition BEGINNING = new TablePosition("0", "");

    static TablePosition parse(String position) {
        return Json.read(position, TablePosition.class)
                .orElseThrow(() -> new IngestException("Its position is not that of a Hudi table."));
    }
}
