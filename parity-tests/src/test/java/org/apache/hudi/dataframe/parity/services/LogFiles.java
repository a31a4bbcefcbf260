package org.apache.hudi.dataframe.parity.services;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieWriteStat;
import org.apache.hudi.common.table.cdc.HoodieCDCUtils;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.block.HoodieDataBlock;
import org.apache.hudi.dataframe.parity.harness.Table;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.storage.StoragePath;

/** Reads from log files what no query shows. */
final class LogFiles {
    private LogFiles() {}

    /** How many blocks of the last commit hold only some of the columns. */
    static long partialBlocks(Table table) throws IOException {
        List<String> paths = table.lastCommit().metadata().getWriteStats().stream()
                .map(HoodieWriteStat::getPath)
                .toList();
        return read(table, paths, columns(table), block -> Stream.of(block.containsPartialUpdates())).stream()
                .filter(partial -> partial)
                .count();
    }

    /** The change records of the last commit as JSON, without the meta columns and the time. */
    static List<String> capturedChanges(Table table) throws IOException {
        List<String> paths = table.lastCommit().metadata().getWriteStats().stream()
                .flatMap(file -> Stream.ofNullable(file.getCdcStats()))
                .flatMap(logs -> logs.keySet().stream())
                .toList();
        Schema changeRecord = Schemas.parse(HoodieCDCUtils.schemaBySupplementalLoggingMode(
                        table.metaClient().getTableConfig().cdcSupplementalLoggingMode(), Schemas.hudi(columns(table)))
                .toString());
        return read(table, paths, changeRecord, block -> {
            List<String> changes = new ArrayList<>();
            try (var records = block.getRecordIterator(HoodieRecord.HoodieRecordType.AVRO)) {
                records.forEachRemaining(change -> changes.add(
                        change.getData().toString().replaceAll("\"(_hoodie_\\w+|ts_ms)\": (\"[^\"]*\"|null), ", "")));
            }
            return changes.stream();
        });
    }

    private static Schema columns(Table table) {
        return Schemas.withoutMetaColumns(Schemas.latest(table.metaClient()).orElseThrow());
    }

    private static <T> List<T> read(
            Table table, List<String> paths, Schema schema, Function<HoodieDataBlock, Stream<T>> content)
            throws IOException {
        List<T> all = new ArrayList<>();
        for (String path : paths) {
            HoodieLogFile log = new HoodieLogFile(new StoragePath(table.path(), path));
            try (HoodieLogFormat.Reader blocks =
                    HoodieLogFormat.newReader(table.metaClient().getStorage(), log, Schemas.hudi(schema))) {
                blocks.forEachRemaining(
                        block -> content.apply((HoodieDataBlock) block).forEach(all::add));
            }
        }
        return all;
    }
}
