package org.apache.hudi.dataframe.flink.sql;

import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsFilterPushDown;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hudi.dataframe.flink.HudiBatchSource;
import org.apache.hudi.dataframe.flink.PartitionFilter;

/** A scan in a SQL query, which the planner narrows to some columns and partitions. */
final class HudiBatchTable implements ScanTableSource, SupportsProjectionPushDown, SupportsFilterPushDown {
    private final Supplier<HudiBatchSource.Builder> options;
    private RowType columns;
    private PartitionFilter partitions;

    HudiBatchTable(Supplier<HudiBatchSource.Builder> options, RowType columns, PartitionFilter partitions) {
        this.options = options;
        this.columns = columns;
        this.partitions = partitions;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return SourceProvider.of(
                options.get().columns(columns).partitions(partitions).build());
    }

    @Override
    public void applyProjection(int[][] fields, DataType produced) {
        columns = (RowType) produced.getLogicalType();
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    /** Flink still applies every filter. Each is accepted too, or scans that prune differently would be taken for one. */
    @Override
    public Result applyFilters(List<ResolvedExpression> filters) {
        partitions = filters.stream().map(PartitionPredicates::of).reduce(partitions, PartitionPredicates::both);
        return Result.of(filters, filters);
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public DynamicTableSource copy() {
        return new HudiBatchTable(options, columns, partitions);
    }

    @Override
    public String asSummaryString() {
        return HudiBatchFactory.NAME;
    }
}
