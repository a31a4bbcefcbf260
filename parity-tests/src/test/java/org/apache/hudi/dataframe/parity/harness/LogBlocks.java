package org.apache.hudi.dataframe.parity.harness;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;

/** Tells what kinds of block log files hold, which no query shows. */
final class LogBlocks {
    private LogBlocks() {}

    static Map<String, String> byPartition(HoodieTableMetaClient table, StoredFiles files) throws IOException {
        Map<String, Set<String>> kinds = new TreeMap<>();
        for (FileSlice slice : files.slices()) {
            for (HoodieLogFile log : slice.getLogFiles().toList()) {
                try (HoodieLogFormat.Reader blocks = HoodieLogFormat.newReader(table.getStorage(), log, null)) {
                    blocks.forEachRemaining(
                            block -> kinds.computeIfAbsent(slice.getPartitionPath(), partition -> new TreeSet<>())
                                    .add(describe(block)));
                }
            }
        }
        Map<String, String> text = new TreeMap<>();
        kinds.forEach((partition, blocks) -> text.put(partition, String.join(", ", blocks)));
        return text;
    }

    private static String describe(HoodieLogBlock block) {
        boolean positions = block.getLogBlockHeader().containsKey(HoodieLogBlock.HeaderMetadataType.RECORD_POSITIONS);
        return block.getBlockType() + (positions ? " with positions" : "");
    }
}
