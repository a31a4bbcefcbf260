package org.apache.hudi.dataframe.flink.pool;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import java.io.DataInput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.apache.hudi.dataframe.flink.table.Listing;

/** Version 1 has the identity, the instant, the partitions and the splits. Each collection follows its size. */
public final class PoolStateSerializer implements SimpleVersionedSerializer<PoolState> {
    @Override
    public int getVersion() {
        return SplitSerializer.VERSION;
    }

    @Override
    public byte[] serialize(PoolState state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(4096);
        out.writeInt(state.identity().size());
        for (Map.Entry<String, String> setting : state.identity().entrySet()) {
            writeString(setting.getKey(), out);
            writeString(setting.getValue(), out);
        }
        writeString(state.instant(), out);
        out.writeInt(state.listing().partitions().size());
        for (Map.Entry<String, Boolean> partition : state.listing().partitions().entrySet()) {
            writeString(partition.getKey(), out);
            out.writeBoolean(partition.getValue());
        }
        out.writeInt(state.listing().splits().size());
        for (FileGroupSplit split : state.listing().splits()) {
            SplitSerializer.write(split, out);
        }
        return out.getCopyOfBuffer();
    }

    @Override
    public PoolState deserialize(int version, byte[] bytes) throws IOException {
        DataInput in = SplitSerializer.open(version, bytes);
        Map<String, String> identity = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            identity.put(readString(in), readString(in));
        }
        String instant = readString(in);
        Map<String, Boolean> partitions = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            partitions.put(readString(in), in.readBoolean());
        }
        List<FileGroupSplit> splits = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            splits.add(SplitSerializer.read(in));
        }
        return new PoolState(identity, instant, new Listing(partitions, splits));
    }
}
