package org.apache.hudi.dataframe.files;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hudi.common.engine.TaskContextSupplier;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.table.marker.TimelineServerBasedWriteMarkers;
import org.apache.hudi.table.marker.WriteMarkers;
import org.apache.hudi.table.marker.WriteMarkersFactory;

/**
 * Asks the timeline server for the markers of a task's next files at once. It answers in batches, by default every 50 ms,
 * which is longer than a small file takes to merge.
 */
final class Markers {
    /** Few and small, because a task that has lost its driver stops only when it next asks for a marker. */
    static final int FILES_AT_ONCE = 16;

    private static final long SMALL_FILE_BYTES = 8 << 20;

    private Markers() {}

    /** Returns the names of the base files that now have their marker. */
    static Set<String> createAhead(FileContext job, List<Piece> pieces) {
        List<Piece> byPage = pieces.stream()
                .takeWhile(Markers::isSmall)
                .filter(piece -> piece.slice() == null
                        ? job.createsByPage && !job.deletesByKey
                        : job.mergesByPage && !piece.toLog())
                .toList();
        if (byPage.size() < 2 || !toleratesSpareMarkers(job.config)) {
            return Set.of();
        }
        WriteMarkers markers = WriteMarkersFactory.get(job.config.getMarkersType(), job.table, job.instant);
        if (!(markers instanceof TimelineServerBasedWriteMarkers)) {
            return Set.of();
        }
        Set<String> files = new HashSet<>();
        List<CompletableFuture<?>> requests = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(byPage.size());
        try {
            for (Piece piece : byPage) {
                String file = firstFile(job, piece);
                IOType type = piece.slice() == null ? IOType.CREATE : IOType.MERGE;
                files.add(file);
                requests.add(CompletableFuture.runAsync(() -> markers.create(piece.partition(), file, type), threads));
            }
            requests.forEach(CompletableFuture::join);
            return files;
        } finally {
            threads.shutdownNow();
        }
    }

    private static boolean isSmall(Piece piece) {
        FileSlice slice = piece.slice();
        return piece.newKeys().bytes() + (slice == null ? 0 : TableSnapshot.baseBytes(slice)) <= SMALL_FILE_BYTES;
    }

    /**
     * Hudi's merge handle asks for its marker again, which early conflict detection takes for a conflict. A failed task
     * leaves markers without files, for which the consistency check would wait and which would count as duplicates.
     */
    private static boolean toleratesSpareMarkers(HoodieWriteConfig config) {
        return !config.isEarlyConflictDetectionEnable()
                && !config.getConsistencyGuardConfig().isConsistencyCheckEnabled()
                && !config.shouldFailOnDuplicateDataFileDetection();
    }

    private static String firstFile(FileContext job, Piece piece) {
        TaskContextSupplier task = job.table.getTaskContextSupplier();
        FileSlice slice = piece.slice();
        return FSUtils.makeBaseFileName(
                job.instant,
                FSUtils.makeWriteToken(
                        task.getPartitionIdSupplier().get(),
                        task.getStageIdSupplier().get(),
                        task.getAttemptIdSupplier().get()),
                slice == null ? FSUtils.createNewFileId(piece.newFilePrefix(), 0) : slice.getFileId(),
                job.table.getBaseFileExtension());
    }
}
