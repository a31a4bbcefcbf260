package org.apache.hudi.dataframe.flink.pool;

import static org.apache.flink.types.StringValue.readString;
import static org.apache.flink.types.StringValue.writeString;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.hudi.dataframe.flink.table.FileGroupSplit;
import org.apache.hudi.dataframe.flink.table.Snapshot;

/** Version 1 has the components of a split in their order. A list is its size, followed by its elements. */
public final class SplitSerializer implements SimpleVersionedSerializer<FileGroupSplit> {
    static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(FileGroupSplit split) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(256);
        write(split, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public FileGroupSplit deserialize(int version, byte[] bytes) throws IOException {
        return read(open(version, bytes));
    }

    static DataInput open(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException(
                    "The checkpoint has the format " + version + ", but this jar reads only " + VERSION + ".");
        }
        return new DataInputDeserializer(bytes);
    }

    static void write(FileGroupSplit split, DataOutput out) throws IOException {
        writeString(split.snapshot().instant(), out);
        writeStrings(split.snapshot().unfinished(), out);
        writeString(split.partition(), out);
        writeString(split.fileId(), out);
        writeString(split.baseFile(), out);
        writeStrings(split.logFiles(), out);
        out.writeLong(split.bytes());
        out.writeLong(split.rowsEmitted());
    }

    static FileGroupSplit read(DataInput in) throws IOException {
        return new FileGroupSplit(
                new Snapshot(readString(in), readStrings(in)),
                readString(in),
                readString(in),
                readString(in),
                readStrings(in),
                in.readLong(),
                in.readLong());
    }

    private static void writeStrings(List<String> strings, DataOutput out) throws IOException {
        out.writeInt(strings.size());
        for (String string : strings) {
            writeString(string, out);
        }
    }

    private static List<String> readStrings(DataInput in) throws IOException {
        List<String> strings = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            strings.add(readString(in));
        }
        return strings;
    }
}
