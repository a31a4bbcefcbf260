package org.apache.hudi.dataframe.entry.sql;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.shim.Datasets;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Reads no more of a statement's table than it has to, and remembers which partitions that was. */
final class TargetScans {
    /** The columns in which other rows carry the record key and partition path that they look for. */
    static final String KEY = "_hoodie_merge_key";

    static final String PATH = "_hoodie_merge_path";

    /** More rows than this are not broadcast. */
    private static final long BROADCAST_ROWS = 1_000_000;

    /** @param paths narrow it further, if they are known */
    private record Scan(Expression condition, Optional<Set<String>> paths) {}

    /**
     * What some rows look for in the table.
     *
     * @param partition the value that each must find in some partition columns
     * @param withinPath whether each looks only in the partition of its {@link #PATH}
     */
    record Search(Dataset<Row> rows, Map<Attribute, Column> partition, boolean withinPath) {}

    private final Target target;
    private final List<Scan> scans = new ArrayList<>();

    TargetScans(Target target) {
        this.target = target;
    }

    Dataset<Row> where(Expression condition) {
        return scan(new Scan(condition, Optional.empty()));
    }

    /** At least the rows that meet the condition and have a {@link #KEY} of the search. Runs a job. */
    Dataset<Row> withKeys(Search search, Expression condition) {
        SearchSummary summary = summary(search, Optional.of(col(KEY)));
        return inPartitions(search, summary, condition).where(summary.mayHave(target.storedKey()));
    }

    /** At least the rows that meet the condition, and the match with a row of the search. Runs a job. */
    Dataset<Row> matching(Search search, Expression condition, Column match) {
        SearchSummary summary = summary(search, Optional.empty());
        Dataset<Row> stored = inPartitions(search, summary, condition);
        return summary.rows() > BROADCAST_ROWS ? stored : stored.join(broadcast(search.rows()), match, "left_semi");
    }

    /** Its columns are the path, and then the values of the {@link #pruning} columns. */
    private SearchSummary summary(Search search, Optional<Column> key) {
        Stream<Column> values = pruning(search).stream().map(search.partition()::get);
        return SearchSummary.of(
                search.rows(),
                key,
                Stream.concat(Stream.of(search.withinPath() ? col(PATH) : lit("")), values)
                        .toList());
    }

    private List<Attribute> pruning(Search search) {
        return PartitionPruning.supports(target)
                ? List.copyOf(search.partition().keySet())
                : List.of();
    }

    private Dataset<Row> inPartitions(Search search, SearchSummary summary, Expression condition) {
        List<Attribute> columns = pruning(search);
        List<Expression> terms = new ArrayList<>(List.of(condition));
        for (int i = 0; i < columns.size(); i++) {
            terms.add(PartitionPruning.filter(columns.get(i), summary.values(i + 1)));
        }
        return scan(new Scan(
                Terms.all(terms), search.withinPath() ? Optional.of(Set.copyOf(summary.values(0))) : Optional.empty()));
    }

    private Dataset<Row> scan(Scan scan) {
        scans.add(scan);
        Dataset<Row> rows = Datasets.of(
                target.table().spark(), FooterBounds.filter(target.table(), target.plan(), scan.condition()));
        return scan.paths()
                .map(paths -> rows.where(target.storedPath().isin(paths.toArray())))
                .orElse(rows);
    }

    /** Whether a scan has read one of these partitions, or would have if it had been there. */
    boolean coverAny(Set<String> partitions) {
        return scans.stream().anyMatch(scan -> {
            Set<String> candidates = new HashSet<>(partitions);
            scan.paths().ifPresent(candidates::retainAll);
            return !candidates.isEmpty() && !PartitionPruning.excludes(target, scan.condition(), candidates);
        });
    }
}
