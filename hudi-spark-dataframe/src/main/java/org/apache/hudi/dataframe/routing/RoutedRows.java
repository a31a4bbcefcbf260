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
import org.apache.hudi.dataframe.rows.RowIterator;
import org.apache.hudi.dataframe.shim.RowSorter;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.Shuffles;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The reduce side of the routing shuffle: for each task, the changes of its pieces, in the order that it needs. */
@SuppressWarnings("serial")
public final class RoutedRows extends RDD<InternalRow> {
    /** A task's pieces travel in its partition, so no task receives another's. */
    public record Task(int index, List<Piece> pieces) implements Partition {}

    private final ShuffleHandle shuffle;
    private final Lanes lanes;
    private final int reducers;
    private final boolean inInputOrder;
    private final transient List<List<Piece>> tasks;

    RoutedRows(
            ShuffleDependency<Integer, InternalRow, InternalRow> shuffle,
            List<List<Piece>> tasks,
            boolean inInputOrder) {
        super(shuffle.rdd().context(), Scala.<Dependency<?>>seqOf(shuffle), Scala.tag(InternalRow.class));
        this.shuffle = shuffle.shuffleHandle();
        this.lanes = Lanes.of(shuffle.rdd().getNumPartitions());
        this.reducers = shuffle.partitioner().numPartitions();
        this.inInputOrder = inInputOrder;
        this.tasks = tasks;
    }

    @Override
    public Partition[] getPartitions() {
        return IntStream.range(0, tasks.size())
                .mapToObj(i -> new Task(i, tasks.get(i)))
                .toArray(Partition[]::new);
    }

    @Override
    public scala.collection.Iterator<InternalRow> compute(Partition split, TaskContext task) {
        List<Piece> pieces = ((Task) split).pieces();
        Iterator<InternalRow> rows = RowIterator.concat(
                mappersByReducer(pieces).entrySet().iterator(),
                read -> Shuffles.read(shuffle, read.getValue()[0], read.getValue()[1], read.getKey(), task));
        Iterator<InternalRow> claimed = new Claimed(pieces, rows);
        if (inInputOrder && pieces.size() == 1 && pieces.get(0).fileId() == null) {
            return Scala.iterator(claimed);
        }
        RowSorter sorter = Change.sorter();
        claimed.forEachRemaining(row -> sorter.add((UnsafeRow) row));
        return Scala.iterator(sorter.sorted());
    }

    /** Each reducer is read once, over the range of mappers that the pieces need of it. */
    private Map<Integer, int[]> mappersByReducer(List<Piece> pieces) {
        Map<Integer, int[]> reads = new TreeMap<>();
        BinaryOperator<int[]> union = (a, b) -> new int[] {Math.min(a[0], b[0]), Math.max(a[1], b[1])};
        for (Piece piece : pieces) {
            UTF8String partition = UTF8String.fromString(piece.partition());
            if (piece.fileId() != null) {
                int reducer = HoodieRoutingShuffle.reducer(partition, UTF8String.fromString(piece.fileId()), reducers);
                reads.merge(reducer, new int[] {0, lanes.mappers()}, union);
            }
            if (!piece.newKeys().isEmpty()) {
                int[] mappers = {lanes.firstMapper(piece.newKeys()), lanes.endMapper(piece.newKeys())};
                reads.merge(HoodieRoutingShuffle.reducer(partition, null, reducers), mappers, union);
            }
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
                if (piece.fileId() != null) {
                    claims.byFile().put(UTF8String.fromString(piece.fileId()), i);
                }
                if (!piece.newKeys().isEmpty()) {
                    claims.byFirstSlot().put(piece.newKeys().from(), i);
                }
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
            return share != null
                            && change.slot()
                                    < pieces.get(share.getValue()).newKeys().to()
                    ? share.getValue()
                    : null;
        }
    }
}
