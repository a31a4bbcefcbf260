package org.apache.hudi.dataframe.files;

import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.model.HoodieDeltaWriteStat;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.log.AppendResult;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.MappingIterator;
import org.apache.hudi.dataframe.files.pages.SequenceNumbers;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.dataframe.files.statistics.LogStatistics;
import org.apache.hudi.dataframe.plan.FileJob;
import org.apache.hudi.io.HoodieAppendHandle;
import org.apache.hudi.table.HoodieTable;

/** Appends to a file group's log through Hudi's handle, in blocks that fit the heap. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Hudi's handles mix raw and generic types.
final class LogAppend {
    /** Hudi holds a block about four times over while it writes it, in each running task. */
    private static final long MAX_BLOCK_BYTES = Runtime.getRuntime().maxMemory() / 64;

    /** The objects around a buffered row. */
    private static final int RECORD_BYTES = 400;

    private final LogStatistics statistics;
    private final long blockBytes;
    private long bufferedBytes;

    LogAppend(FileJob job, IndexedColumns indexed) {
        this.statistics = new LogStatistics(job, indexed);
        this.blockBytes = Math.min(MAX_BLOCK_BYTES, job.handles().logBlockBytes());
    }

    List<WriteStatus> run(
            HoodieTable table,
            String instant,
            FileSlice slice,
            Iterator<Change> changes,
            Function<Change, HoodieRecord> toRecord) {
        HoodieAppendHandle handle = handle(table, instant, slice, new MappingIterator<>(changes, change -> {
            bufferedBytes += RECORD_BYTES + change.bytes();
            return toRecord.apply(change);
        }));
        handle.doAppend();
        return handle.close();
    }

    private HoodieAppendHandle handle(
            HoodieTable table, String instant, FileSlice slice, Iterator<HoodieRecord> records) {

        return new HoodieAppendHandle(
                table.getConfig(),
                instant,
                table,
                slice.getPartitionPath(),
                slice.getFileId(),
                records,
                SequenceNumbers.forHudiWriter()) {
            /** As inherited, but for the column statistics. The status may be a new one, for the next log file. */
            @Override
            protected void processAppendResult(AppendResult result, Option block) {
                updateWriteStatus(result, (HoodieDeltaWriteStat) writeStatus.getStat());
                statistics.add(recordList, writeStatus.getStat());
                resetWriteCounts();
                timer.startTimer();
            }

            /** Positions refer to the file that was looked up, whatever a compaction has written since. */
            @Override
            protected Option<String> getBaseFileInstantTimeOfPositions() {
                return slice.getBaseFile().map(HoodieBaseFile::getCommitTime);
            }

            /** By the rows' own sizes, where Hudi guesses from every hundredth. */
            @Override
            protected void flushToDiskIfRequired(HoodieRecord next, boolean withDeletes) {
                if (bufferedBytes >= blockBytes) {
                    appendDataAndDeleteBlocks(header, withDeletes);
                    bufferedBytes = 0;
                }
            }
        };
    }
}
