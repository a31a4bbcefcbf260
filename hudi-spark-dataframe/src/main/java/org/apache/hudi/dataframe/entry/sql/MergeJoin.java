package org.apache.hudi.dataframe.entry.sql;

import static org.apache.hudi.dataframe.entry.sql.TargetScans.KEY;
import static org.apache.hudi.dataframe.entry.sql.TargetScans.PATH;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.entry.sql.MergeClause.When;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.apache.spark.sql.functions;

/** Joins the source of a {@code MERGE INTO} with its target, and gives the {@link Effects} of its clauses. */
record MergeJoin(Merge merge, Target target, MergeSource source, TargetScans scans) {
    private static final String MATCHES = "_hoodie_merge_matches";
    private static final String ELIGIBLE = "_hoodie_merge_eligible";
    private static final String SOURCE_ORDERING = "_hoodie_merge_source_ordering";
    private static final String STORED_ORDERING = "_hoodie_merge_stored_ordering";

    MergeJoin(Merge merge, TargetScans scans) {
        this(merge, merge.target(), new MergeSource(merge), scans);
    }

    /** The rows to write, planned without running a job. */
    Dataset<Row> sketch() {
        return Effects.asTheyAre(effects(source.numbered(merge.source()), () -> scans.where(Terms.all(targetTerms()))));
    }

    /** The rows to write. Evaluates the source, once, and narrows the target by it. */
    Arrivals.Settled run(Dataset<Row> input, HeldRows held) {
        Dataset<Row> rows = held.hold(source.numbered(held.watch(input)));
        TargetScans.Search search = new TargetScans.Search(rows, source.partition(), merge.matchesByPartition());
        Expression stored = Terms.all(targetTerms());
        Dataset<Row> effects = effects(
                rows,
                () -> merge.matchesByKey() ? scans.withKeys(search, stored) : scans.matching(search, stored, match()));
        Arrivals.Doubt doubt = doubt();
        return doubt == Arrivals.Doubt.NONE && merge.clauses().stream().noneMatch(merge::mayMove)
                ? new Arrivals.Settled(Effects.asTheyAre(effects), Optional.empty())
                : new Arrivals(target, scans, held).settle(effects, doubt);
    }

    private Arrivals.Doubt doubt() {
        if (!target.hasKey() || merge.clauses(When.NOT_MATCHED).isEmpty()) {
            return Arrivals.Doubt.NONE;
        }
        if (!merge.insertsUnknownKeys()) {
            return Arrivals.Doubt.STORED_KEYS;
        }
        boolean deletesElsewhere = target.indexesKeysAlone()
                && !target.globalIndex()
                && merge.clauses().stream().anyMatch(clause -> clause.kind() == MergeClause.Kind.DELETE);
        return merge.insertsLatest() && !deletesElsewhere ? Arrivals.Doubt.NONE : Arrivals.Doubt.OWN_KEYS;
    }

    private Dataset<Row> effects(Dataset<Row> numbered, Supplier<Dataset<Row>> candidates) {
        Dataset<Row> rows = source.reduced(numbered);
        List<Dataset<Row>> parts = new ArrayList<>();
        if (!merge.clauses(When.MATCHED, When.NOT_MATCHED).isEmpty()) {
            parts.add(ofSourceRows(rows.join(
                    candidates.get(), match(), merge.clauses(When.NOT_MATCHED).isEmpty() ? "inner" : "left_outer")));
        }
        if (!merge.clauses(When.NOT_MATCHED_BY_SOURCE).isEmpty()) {
            parts.add(ofUnmatchedStoredRows(rows));
        }
        return parts.stream()
                .map(part -> Effects.only(target, part))
                .reduce(Dataset::union)
                .orElseThrow();
    }

    private Dataset<Row> ofUnmatchedStoredRows(Dataset<Row> rows) {
        List<MergeClause> clauses = merge.clauses(When.NOT_MATCHED_BY_SOURCE);
        List<Attribute> columns = Scala.list(target.plan().output());
        Expression anyHolds = clauses.stream()
                .map(clause -> clause.condition().orElse(Literal.TrueLiteral()))
                .map(condition -> Terms.all(Terms.of(condition).stream()
                        .filter(term -> Terms.followsFrom(columns, term))
                        .toList()))
                .reduce(Or::new)
                .orElseThrow();
        // Spark 3 cannot evaluate a subquery in the condition of this join.
        Dataset<Row> unmatched = scans.where(anyHolds)
                .select(col("*"), Catalyst.column(Terms.all(targetTerms())).as(ELIGIBLE))
                .join(rows, match().and(col(ELIGIBLE)), "left_anti");
        return new MergeProjection(merge, clauses).apply(unmatched, List.of());
    }

    private Dataset<Row> ofSourceRows(Dataset<Row> joined) {
        List<MergeClause> matched = merge.clauses(When.MATCHED);
        boolean deletesAll = matched.size() == 1
                && matched.get(0).kind() == MergeClause.Kind.DELETE
                && matched.get(0).condition().isEmpty();
        boolean takesOne = merge.takesLatest() || deletesAll;
        List<Column> carried = Stream.concat(
                        source.joinKeys(),
                        Stream.of(
                                col(MergeSource.POSITION),
                                Catalyst.column(Catalyst.struct(
                                                merge.ordering().isEmpty()
                                                        ? List.of(Literal.TrueLiteral())
                                                        : merge.ordering()))
                                        .as(SOURCE_ORDERING),
                                ordering(target.plan()).as(STORED_ORDERING)))
                .toList();
        Dataset<Row> effects = new MergeProjection(merge, merge.clauses(When.MATCHED, When.NOT_MATCHED))
                .apply(takesOne || matched.isEmpty() ? joined : matchedOnce(joined), carried);
        boolean reduced = source.reduces() && (merge.matchesByPartition() || target.globalIndex());
        return withoutLate(takesOne && !reduced ? latestOfEach(effects) : effects);
    }

    /** Refuses a stored row that several source rows match. */
    private Dataset<Row> matchedOnce(Dataset<Row> joined) {
        Stream<Column> storedRow = Effects.PLACE.stream().map(target::meta);
        Column unmatched = when(target.storedKey().isNull(), col(MergeSource.POSITION));
        WindowSpec matches = Window.partitionBy(Stream.of(source.joinKeys(), storedRow, Stream.of(unmatched))
                .flatMap(columns -> columns)
                .toArray(Column[]::new));
        Column refusal = RowRefusal.of(
                Refusal.AMBIGUOUS_MATCH,
                "Cannot merge into the row with key ",
                target.storedKey(),
                ": several source rows match it. Keep one of them in the source");
        return joined.withColumn(MATCHES, functions.count(lit(1)).over(matches))
                .where(when(col(MATCHES).gt(1), refusal).otherwise(true));
    }

    /** Of the rows that a clause takes for one stored row, or for one new key, the latest counts. */
    private Dataset<Row> latestOfEach(Dataset<Row> effects) {
        Column newRow = col(MergeSource.POSITION);
        if (merge.insertsLatest()) {
            newRow = target.globalIndex() ? lit("") : target.path(Target.columnsOf(effects));
        }
        Stream<Column> row =
                Stream.concat(Effects.PLACE.stream().map(functions::col), Stream.of(when(Effects.inserts(), newRow)));
        return MergeSource.latest(effects, Stream.concat(source.joinKeys(), row), Stream.of(col(SOURCE_ORDERING)));
    }

    /** As in an upsert, an update is ignored if the stored row has a higher ordering value. */
    private Dataset<Row> withoutLate(Dataset<Row> effects) {
        List<String> fields = target.write().rules().orderingFields();
        List<Attribute> columns = fields.stream()
                .flatMap(field -> target.column(field.split("\\.", -1)[0]).stream())
                .toList();
        if (merge.clauses(When.MATCHED).stream()
                .allMatch(clause -> clause.kind() == MergeClause.Kind.DELETE
                        || columns.stream().allMatch(clause::keeps))) {
            return effects;
        }
        Column value = ordering(effects.queryExecution().analyzed());
        Column refusal = RowRefusal.of(
                Refusal.NULL_ORDERING_VALUE,
                "Cannot order the row with key ",
                Effects.key(),
                " against the stored one: its ordering field '" + String.join(",", fields) + "' is null");
        return effects.where(when(Effects.deletes().or(col(STORED_ORDERING).isNull()), true)
                .when(value.isNull(), when(target.isDeleteMarker(effects), true).otherwise(refusal))
                .otherwise(value.geq(col(STORED_ORDERING))));
    }

    private Column ordering(LogicalPlan rows) {
        return Catalyst.column(target.write().rules().ordering(Columns.of(Scala.list(rows.output()))));
    }

    /** The terms of {@code ON} that choose among the stored rows, whatever the source holds. */
    private List<Expression> targetTerms() {
        return merge.on().otherTerms().stream()
                .filter(term -> Terms.usesOnly(Scala.list(target.plan().output()), term))
                .toList();
    }

    /** The rest of {@code ON}. Keys and paths compare as Hudi stores them, so a null partition value equals a null. */
    private Column match() {
        List<Expression> terms = new ArrayList<>(
                merge.matchesByKey()
                        ? merge.on().otherTerms()
                        : Terms.of(merge.plan().mergeCondition()));
        terms.removeAll(targetTerms());
        Column rest = Catalyst.column(Terms.all(terms));
        if (!merge.matchesByKey()) {
            return rest;
        }
        Stream<Column> partition = merge.matchesByPartition()
                ? Stream.of(col(PATH).equalTo(target.storedPath()))
                : source.partition().entrySet().stream()
                        .map(named -> Catalyst.column(named.getKey()).eqNullSafe(named.getValue()));
        return partition
                .reduce(col(KEY).equalTo(target.storedKey()), Column::and)
                .and(rest);
    }
}
