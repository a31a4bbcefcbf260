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
import org.apache.hudi.common.model.IOType;
import org.apache.hudi.common.table.marker.MarkerType;
import org.apache.hudi.dataframe.plan.FileJob;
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
    static Set<String> createAhead(FileContext context, List<Piece> pieces) {
        FileJob job = context.job();
        List<Piece> byPage = pieces.stream()
                .takeWhile(Markers::isSmall)
                .filter(piece -> piece instanceof Piece.Stored
                        ? piece instanceof Piece.Rewrite
                                && job.handles().merges().byPages()
                        : job.handles().newFiles().byPages() && !job.effect().deletes())
                .toList();
        MarkerType allowed = job.handles().markersAhead();
        if (byPage.size() < 2 || allowed == null) {
            return Set.of();
        }
        WriteMarkers markers = WriteMarkersFactory.get(allowed, context.table(), context.instant());
        if (!(markers instanceof TimelineServerBasedWriteMarkers)) {
            return Set.of();
        }
        Set<String> files = new HashSet<>();
        List<CompletableFuture<?>> requests = new ArrayList<>();
        ExecutorService threads = Executors.newFixedThreadPool(byPage.size());
        try {
            for (Piece piece : byPage) {
                String file = firstFile(context, piece);
                IOType type = piece instanceof Piece.Stored ? IOType.MERGE : IOType.CREATE;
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
        long stored = piece instanceof Piece.Stored group ? TableSnapshot.baseBytes(group.slice()) : 0;
        return piece.newKeys().map(Piece.Share::bytes).orElse(0L) + stored <= SMALL_FILE_BYTES;
    }

    private static String firstFile(FileContext context, Piece piece) {
        TaskContextSupplier task = context.table().getTaskContextSupplier();
        return FSUtils.makeBaseFileName(
                context.instant(),
                FSUtils.makeWriteToken(
                        task.getPartitionIdSupplier().get(),
                        task.getStageIdSupplier().get(),
                        task.getAttemptIdSupplier().get()),
                piece instanceof Piece.Stored group
                        ? group.slice().getFileId()
                        : FSUtils.createNewFileId(piece.filePrefix(), 0),
                context.table().getBaseFileExtension());
    }
}
