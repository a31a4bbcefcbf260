package org.apache.hudi.dataframe.entry.sql;

import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.BaseFileOnlyRelation;
import org.apache.hudi.EmptyRelation;
import org.apache.hudi.HoodieBaseRelation;
import org.apache.hudi.HoodieFileIndex;
import org.apache.hudi.MergeOnReadSnapshotRelation;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.planning.WriteRequest;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.shim.LogicalPlans;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Assignment;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.hudi.HoodieSqlCommonUtils;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Points a statement at its table as it is now. Spark analyzed it against a relation that the session remembers, whose
 * rows and columns may be older, and which follows the session's read settings.
 */
final class CurrentTable {
    private final SqlTable table;
    private final Map<String, String> sessionState;
    private @Nullable SnapshotScan scan;
    private boolean queried;

    /** @param target the statement's own reference to the table */
    CurrentTable(SqlTable table, LogicalPlan target) {
        this.table = table;
        this.sessionState = chosenState(target.collectLeaves().head());
    }

    /** The request, which fails with a conflict if it would undo a commit that was made since the table was read. */
    WriteRequest guard(WriteRequest request) {
        if (scan == null) {
            return request;
        }
        Map<String, String> options = new HashMap<>(request.options());
        HoodieTableVersion version = table.config().getTableVersion();
        if (version.greaterThanOrEquals(HoodieTableVersion.SIX)) {
            // An upgrade at the start of the write would move the timeline and compact the files under the scan.
            options.put(HoodieWriteConfig.WRITE_TABLE_VERSION.key(), Integer.toString(version.versionCode()));
        }
        return request.withOptions(options).readFrom(scan.commits());
    }

    /** The same for a statement that has matched rows: any other change to what it has read is a conflict too. */
    WriteRequest guard(WriteRequest request, TargetScans scans) {
        return guard(request).matchedIn(partitions -> queried || scans.coverAny(partitions));
    }

    /** Whether a query that was rebound so far names the table. */
    boolean isQueried() {
        return queried;
    }

    /** Every column that the table has, under the identity of its namesake among these if the types agree. */
    LogicalPlan inPlaceOf(List<Attribute> analyzed) {
        LogicalPlan now = newPlan();
        List<NamedExpression> columns = new ArrayList<>();
        // A table without meta columns shows them only through the catalog.
        analyzed.stream()
                .filter(old -> HoodieSqlCommonUtils.isMetaField(old.name())
                        && table.find(now, old.name()).isEmpty())
                .forEach(old -> columns.add(LogicalPlans.as(old, new Literal(null, old.dataType()))));
        for (Attribute column : Scala.list(now.output())) {
            Attribute identity = analyzed.stream()
                    .filter(old -> counterpart(now, old).filter(column::equals).isPresent())
                    .findFirst()
                    .map(old -> column.withExprId(old.exprId()))
                    .orElseGet(column::newInstance);
            columns.add(LogicalPlans.as(identity.withQualifier(analyzed.get(0).qualifier()), column));
        }
        return new Project(Scala.seq(columns), now);
    }

    /** The expression over {@code now}, which {@link #inPlaceOf} gave for the same columns. */
    Expression rebind(Expression expression, List<Attribute> analyzed, LogicalPlan now) {
        if (expression instanceof Attribute old && analyzed.stream().anyMatch(old::semanticEquals)) {
            return counterpart(now, old).orElseThrow(() -> new HoodieException(outdated(old)));
        }
        Expression rebound = expression.mapChildren(child -> rebind(child, analyzed, now));
        return rebound instanceof SubqueryExpression query ? query.withNewPlan(rebind(query.plan())) : rebound;
    }

    /** The same for an assignment, which may name a whole column whatever its type has become. */
    Assignment rebind(Assignment assignment, List<Attribute> analyzed, LogicalPlan now) {
        Expression place = assignment.key() instanceof Attribute old
                ? table.find(now, old.name()).orElseThrow(() -> new HoodieException(outdated(old)))
                : rebind(assignment.key(), analyzed, now);
        return new Assignment(place, rebind(Assignments.unnamed(assignment.value()), analyzed, now));
    }

    /** The query, reading the table anew wherever it names it, unless it asks for another state there. */
    LogicalPlan rebind(LogicalPlan query) {
        if (query instanceof LogicalRelation leaf && readsTable(leaf)) {
            queried = true;
            LogicalPlan now = newPlan();
            List<NamedExpression> columns = Scala.list(query.output()).stream()
                    .map(old -> LogicalPlans.as(old, valueOf(old, now)))
                    .toList();
            return new Project(Scala.seq(columns), now);
        }
        LogicalPlan rebound = query.mapChildren(this::rebind);
        return rebound.mapExpressions(expression -> rebind(expression, List.of(), rebound));
    }

    /** Spark drops the failure along with a column that the query does not use. */
    private Expression valueOf(Attribute old, LogicalPlan now) {
        return counterpart(now, old)
                .map(Expression.class::cast)
                .orElseGet(() -> HoodieSqlCommonUtils.isMetaField(old.name())
                        ? new Literal(null, old.dataType())
                        : LogicalPlans.failure(outdated(old), old.dataType()));
    }

    private boolean readsTable(LogicalRelation leaf) {
        boolean showsRows = leaf.relation() instanceof EmptyRelation
                || leaf.relation() instanceof MergeOnReadSnapshotRelation
                || leaf.relation() instanceof BaseFileOnlyRelation
                || (leaf.relation() instanceof HadoopFsRelation files && files.location() instanceof HoodieFileIndex);
        Map<String, String> state = chosenState(leaf);
        Option<URI> location = table.catalog().table().storage().locationUri();
        return showsRows
                && leaf.catalogTable()
                        .exists(named -> location.equals(named.storage().locationUri()))
                && (state.isEmpty() || state.equals(sessionState));
    }

    private static Map<String, String> chosenState(LogicalPlan leaf) {
        BaseRelation relation = leaf instanceof LogicalRelation named ? named.relation() : null;
        if (relation instanceof HadoopFsRelation files) {
            return SnapshotScan.choiceOfState(Scala.javaMap(files.options()));
        }
        return relation instanceof HoodieBaseRelation older
                ? SnapshotScan.choiceOfState(Scala.javaMap(older.optParams()))
                : Map.of();
    }

    private LogicalPlan newPlan() {
        if (scan == null) {
            scan = new SnapshotScan(table);
        }
        return scan.newPlan();
    }

    private Optional<Attribute> counterpart(LogicalPlan now, Attribute old) {
        return table.find(now, old.name())
                .filter(column -> DataType.equalsIgnoreNullability(column.dataType(), old.dataType()));
    }

    private String outdated(Attribute old) {
        return Refusal.OUTDATED_COLUMN.message("Cannot use column " + old.name() + " of "
                + table.catalog().catalogTableName() + " as "
                + old.dataType().sql() + ": another write has changed or dropped it. Run REFRESH TABLE, or register"
                + " the table again if the catalog is behind. Nothing was written.");
    }
}
