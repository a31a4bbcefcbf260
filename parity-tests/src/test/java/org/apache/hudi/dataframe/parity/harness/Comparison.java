package org.apache.hudi.dataframe.parity.harness;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.parity.harness.Difference.Kind;
import org.apache.hudi.dataframe.rehearsal.CollectedRows;
import org.apache.hudi.dataframe.rehearsal.RowComparison;

/** Finds the differences between what the two writers did. */
final class Comparison {
    private static final String LEGACY = "legacy";
    private static final String NATIVE = "native";

    private Comparison() {}

    static List<Difference> states(State legacy, State ours) {
        List<Difference> found = configAndTimeline(legacy, ours);
        found.addAll(entries(Kind.STATISTICS, LEGACY, legacy.statistics, NATIVE, ours.statistics));
        found.addAll(entries(
                Kind.LOG_BLOCKS,
                LEGACY,
                legacy.logBlocks,
                NATIVE,
                LogBlocks.withoutExtraPositions(ours.logBlocks, legacy.logBlocks)));
        Set<Queries.Query> queries = new LinkedHashSet<>(legacy.results.keySet());
        queries.addAll(ours.results.keySet());
        for (Queries.Query query : queries) {
            found.addAll(rows(
                    query, legacy.results.getOrDefault(query, Rows.NONE), ours.results.getOrDefault(query, Rows.NONE)));
        }
        return found;
    }

    static List<Difference> values(State legacy, State ours) {
        List<Difference> found = configAndTimeline(legacy, ours);
        found.addAll(rows(Queries.SNAPSHOT, withoutOrigin(legacy.snapshot()), withoutOrigin(ours.snapshot())));
        return found;
    }

    private static List<Difference> configAndTimeline(State legacy, State ours) {
        List<Difference> found =
                new ArrayList<>(entries(Kind.PROPERTIES, LEGACY, legacy.properties, NATIVE, ours.properties));
        if (!legacy.actions().equals(ours.actions())) {
            found.add(new Difference(Kind.TIMELINE, both(LEGACY, legacy.actions(), NATIVE, ours.actions())));
        }
        found.addAll(entries(Kind.SCHEMA, LEGACY, legacy.commitMetadata, NATIVE, ours.commitMetadata));
        return found;
    }

    private static List<Difference> rows(Queries.Query query, Rows legacy, Rows ours) {
        RowComparison rows = new CollectedRows(legacy.schema(), legacy.rows())
                .against(new CollectedRows(ours.schema(), ours.rows()));
        return rows.agrees()
                ? List.of()
                : List.of(new Difference(query.kind(), query.name() + ": " + rows.describe(LEGACY, NATIVE)));
    }

    private static Rows withoutOrigin(Rows snapshot) {
        Batch blanked = new Batch(snapshot.schema(), snapshot.rows(), 1)
                .set(HoodieRecord.COMMIT_TIME_METADATA_FIELD, null)
                .set(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD, null)
                .set(HoodieRecord.FILENAME_METADATA_FIELD, null);
        return new Rows(blanked.schema(), blanked.rows());
    }

    /** Either argument is null for a step that succeeded. */
    static List<Difference> failures(Throwable legacy, Throwable ours) {
        if (types(legacy).equals(types(ours))) {
            return List.of();
        }
        return List.of(new Difference(Kind.OUTCOME, both(LEGACY, describe(legacy), NATIVE, describe(ours))));
    }

    static List<Difference> entries(
            Kind kind, String leftName, Map<String, String> left, String rightName, Map<String, String> right) {
        Set<String> keys = new TreeSet<>(left.keySet());
        keys.addAll(right.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(left.get(key), right.get(key)))
                .map(key -> new Difference(kind, key + ": " + both(leftName, left.get(key), rightName, right.get(key))))
                .toList();
    }

    /** The failure and its causes, outermost first. */
    static List<Throwable> chain(Throwable failure) {
        List<Throwable> chain = new ArrayList<>();
        for (Throwable link = failure; link != null; link = link.getCause()) {
            chain.add(link);
        }
        return chain;
    }

    private static List<Class<?>> types(Throwable failure) {
        return failure == null
                ? List.of()
                : List.of(failure.getClass(), root(failure).getClass());
    }

    private static Throwable root(Throwable failure) {
        List<Throwable> chain = chain(failure);
        return chain.get(chain.size() - 1);
    }

    private static String describe(Throwable failure) {
        return failure == null ? "no failure" : failure.getClass().getName() + " caused by " + root(failure);
    }

    private static String both(String leftName, Object left, String rightName, Object right) {
        return leftName + " has " + left + ", " + rightName + " has " + right;
    }
}
