package org.apache.hudi.dataframe.flink;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.dataframe.flink.pool.PoolReader;
import org.apache.hudi.dataframe.flink.pool.PoolState;
import org.apache.hudi.dataframe.flink.pool.PoolStateSerializer;
import org.apache.hudi.dataframe.flink.pool.SplitPool;
import org.apache.hudi.dataframe.flink.pool.SplitSerializer;
import org.apache.hudi.dataframe.flink.rows.ColumnTypes;
import org.apache.hudi.dataframe.flink.rows.SplitRows;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.apache.hudi.dataframe.flink.table.Listing;
import org.apache.hudi.dataframe.flink.table.PinnedTable;
import org.jspecify.annotations.Nullable;

/** A bounded read of a Hudi table at one instant, whose readers take file groups from one shared pool. */
public final class HudiBatchSource implements Source<RowData, FileGroupSplit, PoolState>, ResultTypeQueryable<RowData> {
    private static final long serialVersionUID = 1L;

    public static final MemorySize DEFAULT_MERGE_MEMORY = MemorySize.ofMebiBytes(100);

    private final PinnedTable table;
    private final boolean instantWasGiven;
    private final QueryType queryType;
    private final RowType rowType;
    private final PartitionFilter filter;
    private final MemorySize mergeMemory;

    private HudiBatchSource(Builder builder, PinnedTable table) {
        this.table = table;
        this.instantWasGiven = builder.asOfInstant != null;
        this.queryType = builder.queryType;
        this.rowType = builder.rowType.apply(table.schema());
        this.filter = builder.filter;
        this.mergeMemory = builder.mergeMemory;
    }

    public static Builder builder() {
        return new Builder();
    }

    /** The names and types of the fields of each row. */
    public RowType rowType() {
        return rowType;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return InternalTypeInfo.of(rowType);
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.BOUNDED;
    }

    @Override
    public SourceReader<RowData, FileGroupSplit> createReader(SourceReaderContext context) {
        return new PoolReader(context, new SplitRows(table, rowType, mergeMemory));
    }

    @Override
    public SplitEnumerator<FileGroupSplit, PoolState> createEnumerator(SplitEnumeratorContext<FileGroupSplit> context)
            throws Exception {
        Listing listing = Listing.of(table, queryType == QueryType.SNAPSHOT, this::reads);
        return new SplitPool(context, new PoolState(identity(), table.snapshot().instant(), listing), () -> {});
    }

    @Override
    public SplitEnumerator<FileGroupSplit, PoolState> restoreEnumerator(
            SplitEnumeratorContext<FileGroupSplit> context, PoolState state) {
        return new SplitPool(context, state, () -> requireSameRead(state));
    }

    @Override
    public SimpleVersionedSerializer<FileGroupSplit> getSplitSerializer() {
        return new SplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<PoolState> getEnumeratorCheckpointSerializer() {
        return new PoolStateSerializer();
    }

    private boolean reads(String partition) {
        return filter.keeps(partition, table.folders().values(partition));
    }

    private Map<String, String> identity() {
        return Map.of(
                "path",
                table.path(),
                "query type",
                queryType.toString(),
                "row type",
                rowType.asSerializableString(),
                "list of column ids",
                table.idsOf(rowType.getFieldNames()).toString());
    }

    private void requireSameRead(PoolState state) {
        identity()
                .forEach(
                        (what, value) -> requireUnchanged(what, state.identity().get(what), value));
        if (instantWasGiven) {
            requireUnchanged("instant", state.instant(), table.snapshot().instant());
        }
        state.listing()
                .partitions()
                .forEach((partition, wasRead) -> requireUnchanged(
                        "choice to read the partition '" + partition + "'", wasRead, reads(partition)));
    }

    private static void requireUnchanged(String what, @Nullable Object before, Object now) {
        if (!now.equals(before)) {
            throw new SuppressRestartsException(new IllegalStateException(
                    "The checkpoint is of another read: its " + what + " was " + before + ", and is now " + now + "."));
        }
    }

    /** Only the path is required. */
    public static final class Builder {
        private final Map<String, String> hadoopOptions = new HashMap<>();
        private @Nullable String path;
        private @Nullable String asOfInstant;
        private QueryType queryType = QueryType.SNAPSHOT;
        private Function<HoodieSchema, RowType> rowType = ColumnTypes::all;
        private PartitionFilter filter = (partition, values) -> true;
        private MemorySize mergeMemory = DEFAULT_MERGE_MEMORY;

        private Builder() {}

        public Builder path(String path) {
            this.path = path;
            return this;
        }

        public Builder queryType(QueryType queryType) {
            this.queryType = queryType;
            return this;
        }

        /** Reads the table as of this time, written {@code yyyyMMddHHmmssSSS}, instead of as it is now. */
        public Builder asOfInstant(String instant) {
            this.asOfInstant = instant;
            return this;
        }

        /** Reads only these columns, in this order. */
        public Builder columns(String... names) {
            List<String> selected = List.of(names);
            this.rowType = schema -> ColumnTypes.select(schema, selected);
            return this;
        }

        /** Reads only these columns, and refuses a table that stores them in other types. */
        public Builder columns(RowType declared) {
            this.rowType = schema -> ColumnTypes.check(schema, declared);
            return this;
        }

        public Builder partitions(PartitionFilter filter) {
            this.filter = filter;
            return this;
        }

        /** The heap that each reader fills with log records before it puts the rest on disk. */
        public Builder mergeMemory(MemorySize size) {
            this.mergeMemory = size;
            return this;
        }

        public Builder hadoopOption(String key, String value) {
            hadoopOptions.put(key, value);
            return this;
        }

        /** Opens the table, and pins the instant that the job will read. */
        public HudiBatchSource build() {
            if (path == null || path.isBlank()) {
                throw new IllegalArgumentException("The table's 'path' is required.");
            }
            return new HudiBatchSource(this, PinnedTable.open(path, Map.copyOf(hadoopOptions), asOfInstant));
        }
    }
}
