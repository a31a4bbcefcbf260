package org.apache.hudi.dataframe.flink.rows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.serialization.CustomSerializer;
import org.apache.hudi.common.table.read.BufferedRecord;
import org.apache.hudi.common.util.DefaultSizeEstimator;
import org.apache.hudi.common.util.collection.ExternalSpillableMap;
import org.jspecify.annotations.Nullable;

/**
 * The merged log records of a file group, by key, with the methods that a merge by key calls. Hudi's map keeps those
 * on the heap. Its own way to the disk needs a newer Kryo than Flink has, so the rest go to a file here.
 */
@SuppressWarnings("serial") // Never serialized.
final class LogRecords extends ExternalSpillableMap<Serializable, BufferedRecord<IndexedRecord>> {
    private record Place(long offset, int length) {}

    private final long heapBytes;
    private final Path folder;
    private final CustomSerializer<BufferedRecord<IndexedRecord>> serializer;
    private final Map<Serializable, Place> onDisk = new HashMap<>();
    private @Nullable Path path;
    private @Nullable RandomAccessFile file;

    LogRecords(HoodieReaderContext<IndexedRecord> context, long heapBytes, String folder) throws IOException {
        super(
                Long.MAX_VALUE,
                folder,
                new DefaultSizeEstimator<>(),
                context.getRecordSizeEstimator(),
                DiskMapType.BITCASK,
                context.getRecordSerializer(),
                false,
                "hudi-batch");
        this.heapBytes = heapBytes;
        this.folder = Path.of(folder);
        this.serializer = context.getRecordSerializer();
    }

    @Override
    public BufferedRecord<IndexedRecord> put(Serializable key, BufferedRecord<IndexedRecord> record) {
        if (super.containsKey(key) || getCurrentInMemoryMapSize() < heapBytes) {
            onDisk.remove(key);
            return super.put(key, record);
        }
        try {
            byte[] bytes = serializer.serialize(record);
            long end = file().length();
            file().seek(end);
            file().write(bytes);
            onDisk.put(key, new Place(end, bytes.length));
            return record;
        } catch (IOException e) {
            throw new UncheckedIOException("Log records cannot be written to " + folder + ".", e);
        }
    }

    @Override
    public @Nullable BufferedRecord<IndexedRecord> get(Object key) {
        Place place = onDisk.get(key);
        return place == null ? super.get(key) : read(place);
    }

    @Override
    public @Nullable BufferedRecord<IndexedRecord> remove(Object key) {
        Place place = onDisk.remove(key);
        return place == null ? super.remove(key) : read(place);
    }

    @Override
    public boolean containsKey(Object key) {
        return onDisk.containsKey(key) || super.containsKey(key);
    }

    @Override
    public int size() {
        return onDisk.size() + super.size();
    }

    @Override
    public Set<Serializable> keySet() {
        Set<Serializable> keys = new HashSet<>(super.keySet());
        keys.addAll(onDisk.keySet());
        return keys;
    }

    @Override
    public void close() {
        super.close();
        try {
            if (file != null && path != null) {
                file.close();
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private BufferedRecord<IndexedRecord> read(Place place) {
        try {
            byte[] bytes = new byte[place.length()];
            file().seek(place.offset());
            file().readFully(bytes);
            return serializer.deserialize(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException("Log records cannot be read back from " + folder + ".", e);
        }
    }

    private RandomAccessFile file() throws IOException {
        if (file == null) {
            path = Files.createTempFile(Files.createDirectories(folder), "hudi-batch", ".spill");
            file = new RandomAccessFile(path.toFile(), "rw");
        }
        return file;
    }
}
