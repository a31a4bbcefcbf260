package org.apache.hudi.dataframe.commit;

import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.jspecify.annotations.Nullable;

/**
 * What a write left behind, whichever writer ran it.
 *
 * @param succeeded false for {@code SaveMode.Ignore} on an existing table, and when rows failed or the commit did
 * @param client still open only when a stream's asynchronous table services use it
 * @param affected exact for a statement that the native writer ran
 */
public record WriteOutcome(
        boolean succeeded,
        Option<String> instant,
        Option<String> compactionInstant,
        Option<String> clusteringInstant,
        @Nullable SparkRDDWriteClient<?> client,
        AffectedRows affected) {
    public WriteOutcome(
            boolean succeeded,
            Option<String> instant,
            Option<String> compactionInstant,
            Option<String> clusteringInstant,
            @Nullable SparkRDDWriteClient<?> client) {
        this(succeeded, instant, compactionInstant, clusteringInstant, client, AffectedRows.UNKNOWN);
    }

    /** Of one of Hudi's calls that tells no more than that it has not thrown. */
    public static WriteOutcome returned() {
        return new WriteOutcome(true, Option.empty(), Option.empty(), Option.empty(), null);
    }

    WriteOutcome with(AffectedRows counted) {
        return new WriteOutcome(succeeded, instant, compactionInstant, clusteringInstant, client, counted);
    }
}
