package org.apache.hudi.dataframe.parity.harness;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock.HeaderMetadataType;

/** Tells what kinds of block log files hold, which no query shows. */
final class LogBlocks {
    static final String WITH_POSITIONS = "record positions";
    static final String KEYS_ONLY = "keys only";

    private LogBlocks() {}

    /** For each kind, as in {@code DELETE_BLOCK in a}, whether all such blocks carry record positions. */
    static Map<String, String> kinds(HoodieTableMetaClient table, StoredFiles files) throws IOException {
        Map<String, String> kinds = new TreeMap<>();
        for (FileSlice slice : files.slices()) {
            for (HoodieLogFile log : StoredFiles.dataLogs(slice).toList()) {
                try (HoodieLogFormat.Reader blocks = HoodieLogFormat.newReader(table.getStorage(), log, null)) {
                    blocks.forEachRemaining(block -> kinds.merge(
                            block.getBlockType() + " in " + slice.getPartitionPath(),
                            block.getLogBlockHeader().containsKey(HeaderMetadataType.RECORD_POSITIONS)
                                    ? WITH_POSITIONS
                                    : KEYS_ONLY,
                            (earlier, later) -> earlier.equals(later) ? earlier : KEYS_ONLY));
                }
            }
        }
        return kinds;
    }

    /** The native writer knows positions under more indexes than legacy does; it must not know fewer. */
    static Map<String, String> withoutExtraPositions(Map<String, String> ours, Map<String, String> legacy) {
        Map<String, String> kinds = new TreeMap<>(ours);
        kinds.replaceAll((kind, found) -> KEYS_ONLY.equals(legacy.get(kind)) ? KEYS_ONLY : found);
        return kinds;
    }
}
