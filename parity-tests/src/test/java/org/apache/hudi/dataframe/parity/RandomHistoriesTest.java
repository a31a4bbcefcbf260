package org.apache.hudi.dataframe.parity;

import static org.apache.hudi.dataframe.parity.harness.Options.BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.COW;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_BLOOM;
import static org.apache.hudi.dataframe.parity.harness.Options.GLOBAL_SIMPLE;
import static org.apache.hudi.dataframe.parity.harness.Options.MOR;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Options.PARTITIONED_RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.RECORD_INDEX;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_MOVE;
import static org.apache.hudi.dataframe.parity.harness.Options.ROWS_STAY;
import static org.apache.hudi.dataframe.parity.harness.Options.UPSERT;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Commit;
import org.apache.hudi.dataframe.parity.harness.Parity;
import org.apache.spark.sql.types.StructType;

/** Histories of duplicates, late rows, ties, deletes, re-inserts and moves, over few keys so that they all meet. */
@PropertyDefaults(shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
class RandomHistoriesTest {
    private static final StructType SCHEMA = StructType.fromDDL(Batch.DEFAULT_COLUMNS + ", _hoodie_is_deleted boolean");

    record Write(String operation, Batch batch) {}

    @Property(tries = 1, seed = "11")
    void onCopyOnWrite(@ForAll("shortHistories") List<Write> history) {
        replay(table(ORDERED, COW), history);
    }

    @Property(tries = 1, seed = "12")
    void onMergeOnReadWithAlternatingWriters(@ForAll("shortHistories") List<Write> history) {
        replay(table(ORDERED, MOR).alternating(), history);
    }

    @Tag("wide")
    @Property(generation = GenerationMode.EXHAUSTIVE)
    void onEveryTableTypeAndIndex(@ForAll("tableTypes") String type, @ForAll("indexes") String index) {
        Random seeded = new Random((type + index).hashCode());
        List<Write> history = histories(5).generator(1000, false).next(seeded).value();
        if (index.equals(PARTITIONED_RECORD_INDEX)) {
            // Legacy loses a row where a batch has one key in two partitions.
            history = history.stream()
                    .map(write -> new Write(
                            write.operation(), write.batch().compute("p", row -> row.getInt(0) % 2 == 0 ? "a" : "b")))
                    .toList();
        }
        if (type.equals(MOR) && index.equals(BUCKET)) {
            history = risingAfterDeletes(history);
        }
        Parity table = table(ORDERED, type, index);
        boolean recordIndex = index.contains(ROWS_STAY) || index.equals(PARTITIONED_RECORD_INDEX);
        if (index.contains(ROWS_MOVE) || (recordIndex && type.equals(MOR))) {
            table.comparingValuesOnly();
        }
        replay(seeded.nextBoolean() ? table.alternating() : table, history);
    }

    @Provide
    Arbitrary<String> tableTypes() {
        return Arbitraries.of(COW, MOR);
    }

    @Provide
    Arbitrary<String> indexes() {
        return Arbitraries.of(
                "",
                BLOOM,
                BUCKET,
                GLOBAL_SIMPLE + ROWS_MOVE,
                GLOBAL_BLOOM + ROWS_MOVE,
                RECORD_INDEX + ROWS_MOVE,
                RECORD_INDEX + ROWS_STAY,
                PARTITIONED_RECORD_INDEX);
    }

    @Provide
    Arbitrary<List<Write>> shortHistories() {
        return histories(4);
    }

    private static Arbitrary<List<Write>> histories(int writes) {
        Arbitrary<Object[]> row = Combinators.combine(
                        Arbitraries.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10),
                        Arbitraries.of("a", "a", "b"),
                        Arbitraries.of(1L, 2L, 3L, 4L),
                        Arbitraries.strings().alpha().ofLength(4),
                        Arbitraries.of(false, false, false, true).injectNull(0.1))
                .as((id, partition, ts, value, deleted) -> new Object[] {id, partition, ts, value, deleted});
        Arbitrary<Batch> batch = row.list().ofMinSize(8).ofMaxSize(16).map(rows -> Batch.of(SCHEMA, rows.stream()));
        Arbitrary<Write> write = Combinators.combine(Arbitraries.of(UPSERT, UPSERT, UPSERT, DELETE), batch)
                .as(Write::new);
        return write.list()
                .ofSize(writes)
                .filter(history -> history.get(0).operation().equals(UPSERT));
    }

    /** Legacy brings a deleted row back in place of a new one with a lower ordering value. */
    private static List<Write> risingAfterDeletes(List<Write> history) {
        List<Write> rising = new ArrayList<>();
        for (Write write : history) {
            long raise = 4
                    * rising.stream()
                            .filter(earlier -> earlier.operation().equals(DELETE))
                            .count();
            rising.add(new Write(write.operation(), write.batch().compute("ts", row -> row.getLong(2) + raise)));
        }
        return rising;
    }

    private static void replay(Parity table, List<Write> history) {
        history.forEach(write -> table.write(write.batch(), write.operation()));
        // A step on merge-on-read may end in a compaction too.
        assertThat(table.state().commits().stream().map(Commit::step).distinct())
                .hasSameSizeAs(history);
    }
}
