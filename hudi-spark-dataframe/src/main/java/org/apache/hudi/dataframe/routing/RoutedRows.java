package org.apache.hudi.dataframe.routing;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.files.Change;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.JavaRdd;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.shim.Shuffles;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The reduce side of the routing shuffle: for each task, the changes of its pieces, in the order that it needs. */
@SuppressWarnings("serial")
public final class RoutedRows extends JavaRdd<InternalRow> {
    /** A task's pieces travel in its partition, so no task receives another's. */
    public record Task(int index, List<Piece> pieces) implements Partition {}

    private final ShuffleHandle shuffle;
    private final Lanes lanes;
    private final int reducers;

    /** While the changes are in input order, a task with only new keys need not sort them. */
    private final boolean inInputOrder;

    private final transient List<List<Piece>> tasks;

    RoutedRows(ShuffleDependency<Integer, InternalRow, InternalRow> shuffle, List<List<Piece>> tasks, WritePlan plan) {
        super(shuffle, InternalRow.class);
        this.shuffle = shuffle.shuffleHandle();
        this.lanes = Lanes.of(shuffle.rdd().getNumPartitions());
        this.reducers = shuffle.partitioner().numPartitions();
        this.inInputOrder = !plan.shufflesByKey();
        this.tasks = tasks;
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, tasks.size())
                .mapToObj(i -> new Task(i, tasks.get(i)))
                .toArray(Partition[]::new);
    }

    @Override
    protected Iterator<InternalRow> rows(Partition split, TaskContext task) {
        List<Piece> pieces = ((Task) split).pieces();
        Iterator<InternalRow> rows = RowIterator.concat(
                mappersByReducer(pieces).entrySet().iterator(),
                read -> Shuffles.read(shuffle, read.getValue()[0], read.getValue()[1], read.getKey(), task));
        Iterator<InternalRow> claimed = new Claimed(pieces, rows);
        if (inInputOrder && pieces.size() == 1 && pieces.get(0).takesChangesOf().isEmpty()) {
            return claimed;
        }
        RowSorter sorter = Change.sorter();
        claimed.forEachRemaining(row -> sorter.add((UnsafeRow) row));
        return sorter.sorted();
    }

    /** Each reducer is read once, over the range of mappers that the pieces need of it. */
    private Map<Integer, int[]> mappersByReducer(List<Piece> pieces) {
        Map<Integer, int[]> reads = new TreeMap<>();
        BinaryOperator<int[]> union = (a, b) -> new int[] {Math.min(a[0], b[0]), Math.max(a[1], b[1])};
        for (Piece piece : pieces) {
            UTF8String partition = UTF8String.fromString(piece.partition());
            piece.takesChangesOf()
                    .ifPresent(file -> reads.merge(
                            HoodieRoutingShuffle.reducer(partition, UTF8String.fromString(file), reducers),
                            new int[] {0, lanes.mappers()},
                            union));
            piece.newKeys()
                    .ifPresent(share -> reads.merge(
                            HoodieRoutingShuffle.reducer(partition, null, reducers),
                            new int[] {lanes.firstMapper(share), lanes.endMapper(share)},
                            union));
        }
        return reads;
    }

    /** Marks each change with its piece, and drops those of other tasks that shared a reducer or a lane. */
    private static final class Claimed extends RowIterator<InternalRow> {
        private record Claims(Map<UTF8String, Integer> byFile, NavigableMap<Long, Integer> byFirstSlot) {}

        private final Map<UTF8String, Claims> partitions = new HashMap<>();
        private final List<Piece> pieces;
        private final Iterator<InternalRow> rows;

        Claimed(List<Piece> pieces, Iterator<InternalRow> rows) {
            this.pieces = pieces;
            this.rows = rows;
            for (int i = 0; i < pieces.size(); i++) {
                Piece piece = pieces.get(i);
                Claims claims = partitions.computeIfAbsent(
                        UTF8String.fromString(piece.partition()), path -> new Claims(new HashMap<>(), new TreeMap<>()));
                int number = i;
                piece.takesChangesOf().ifPresent(file -> claims.byFile().put(UTF8String.fromString(file), number));
                piece.newKeys().ifPresent(share -> claims.byFirstSlot().put(share.from(), number));
            }
        }

        @Override
        protected @Nullable InternalRow advance() {
            while (rows.hasNext()) {
                Change change = new Change(rows.next());
                Integer piece = pieceOf(change);
                if (piece != null) {
                    change.setPiece(piece);
                    return change.row();
                }
            }
            return null;
        }

        private @Nullable Integer pieceOf(Change change) {
            Claims claims = partitions.get(change.partition());
            if (claims == null) {
                return null;
            }
            if (!change.isNewKey()) {
                return claims.byFile().get(change.fileId());
            }
            Map.Entry<Long, Integer> share = claims.byFirstSlot().floorEntry(change.slot());
            if (share == null) {
                return null;
            }
            long end = pieces.get(share.getValue()).newKeys().orElseThrow().to();
            return change.slot() < end ? share.getValue() : null;
        }
    }
}
