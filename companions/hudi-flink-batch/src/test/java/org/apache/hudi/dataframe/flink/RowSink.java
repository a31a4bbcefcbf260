package org.apache.hudi.dataframe.flink;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.sink.RichSinkFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;

/** Keeps its rows in Flink's state, so that they are exactly those that a source has emitted once. */
final class RowSink extends RichSinkFunction<RowData> implements CheckpointedFunction {
    /** Runs in a reader's thread after each row, to slow it down or to fail it. */
    interface Hook {
        void after(int reader, int rowsOfAttempt) throws Exception;
    }

    /** Sinks are serialized on their way to the cluster, which runs in this JVM. */
    private static final Map<UUID, Shared> SHARED = new ConcurrentHashMap<>();

    private record Shared(Hook hook, Map<Integer, List<Map<String, String>>> finished) {}

    private final UUID id = UUID.randomUUID();
    private final DataStructureConverter<Object, Object> converter;
    private transient ListState<Map<String, String>> state;
    private transient List<Map<String, String>> rows;
    private int rowsOfAttempt;

    RowSink(RowType type, Hook hook) {
        converter = DataStructureConverters.getConverter(TypeConversions.fromLogicalToDataType(type));
        SHARED.put(id, new Shared(hook, new ConcurrentHashMap<>()));
    }

    Map<Integer, List<Map<String, String>>> finishedReaders() {
        return SHARED.get(id).finished();
    }

    List<Map<String, String>> rows() {
        return finishedReaders().values().stream().flatMap(List::stream).toList();
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        converter.open(getClass().getClassLoader());
        state = context.getOperatorStateStore()
                .getListState(new ListStateDescriptor<>("rows", Types.MAP(Types.STRING, Types.STRING)));
        rows = new ArrayList<>();
        state.get().forEach(rows::add);
    }

    @Override
    public void invoke(RowData row, Context context) throws Exception {
        rows.add(Flink.text((Row) converter.toExternal(row)));
        SHARED.get(id).hook().after(reader(), ++rowsOfAttempt);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
        state.update(rows);
    }

    @Override
    public void finish() {
        finishedReaders().put(reader(), rows);
    }

    private int reader() {
        return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
    }
}
