package org.apache.hudi.dataframe.parquet;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A random base file and random changes to it, made both by pages and to a plain list of its rows. */
final class RandomMerge {
    private enum Writer {
        AVRO,
        SPARK,
        SPARK_LEGACY_FORMAT,
        PAGES
    }

    private final Random random;
    private final Path directory;
    private final RandomData data;
    private boolean threeLevelLists;
    private FileSettings settings;
    private StructType payload;
    private List<Map<String, Object>> rows = new ArrayList<>();
    private int version;
    private long nextId;

    RandomMerge(long seed, Path directory) throws IOException {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.directory = directory;
        Writer writer = Writer.values()[random.nextInt(Writer.values().length)];
        boolean bySpark = writer == Writer.SPARK || writer == Writer.SPARK_LEGACY_FORMAT;
        this.threeLevelLists = bySpark || random.nextBoolean();
        this.data = new RandomData(random, writer != Writer.SPARK, threeLevelLists);
        this.settings = randomSettings();
        this.payload = data.struct(1 + random.nextInt(6), 3);
        for (int count = data.oneOf(0, 1, 30, 300, 300, 1500); count > 0; count--) {
            rows.add(newRow(nextId++));
        }
        switch (writer) {
            case AVRO -> TestFiles.writeWithAvro(file(), type(), threeLevelLists, settings, random.nextBoolean(), rows);
            case PAGES -> TestFiles.writeByPages(file(), type(), threeLevelLists, settings, rows);
            default -> TestFiles.writeWithSpark(file(), type(), writer == Writer.SPARK_LEGACY_FORMAT, settings, rows);
        }
    }

    Path file() {
        return directory.resolve(version + ".parquet");
    }

    StructType type() {
        return payload.add("id", DataTypes.LongType, false).add("version", DataTypes.StringType, true);
    }

    List<Map<String, Object>> rows() {
        return rows;
    }

    /** The list of rows, as Parquet's Avro writer stores it. */
    Path reference() throws IOException {
        Path file = directory.resolve(version + "-reference.parquet");
        TestFiles.writeWithAvro(
                file,
                type(),
                threeLevelLists,
                TestFiles.settings(CompressionCodecName.UNCOMPRESSED, 1 << 27, 1 << 20, 20_000),
                true,
                rows);
        return file;
    }

    void next() throws IOException {
        Path base = file();
        version++;
        if (random.nextInt(4) == 0) {
            payload = data.evolve(payload);
            threeLevelLists |= random.nextBoolean();
        }
        if (random.nextInt(4) == 0) {
            settings = randomSettings();
        }
        try (MergingWriter writer =
                TestFiles.merge(base, file(), type(), threeLevelLists, settings, Map.of("version", "v" + version))) {
            change(writer);
            writer.finish(Map.of());
        }
    }

    private void change(MergingWriter writer) throws IOException {
        StructType type = type();
        UnaryOperator<InternalRow> form = random.nextInt(8) == 0 ? UnsafeProjection.create(type)::apply : row -> row;
        double updates = data.oneOf(0.0, 0.005, 0.08, 0.5, 1.0);
        double deletes = data.oneOf(0.0, 0.0, 0.0, 0.005, 0.1, 0.6, 1.0);
        boolean narrow = random.nextBoolean();
        int from = random.nextBoolean() ? 0 : random.nextInt(rows.size() + 1);
        int to = random.nextBoolean() ? rows.size() : from + random.nextInt(rows.size() - from + 1);
        List<Map<String, Object>> merged = new ArrayList<>();
        for (int position = 0; position < rows.size(); position++) {
            Map<String, Object> row = new HashMap<>(rows.get(position));
            row.put("version", "v" + version);
            boolean inRange = position >= from && position < to;
            if (inRange && random.nextDouble() < deletes) {
                writer.delete(position);
                continue;
            }
            if (inRange && random.nextDouble() < updates) {
                Map<String, Object> fresh = newRow((long) row.get("id"));
                fresh.keySet().removeIf(name -> narrow && !name.equals(payload.fieldNames()[0]));
                row.putAll(fresh);
                writer.update(position, form.apply(TestFiles.row(type, row)));
            }
            merged.add(row);
            sometimesEstimate(writer);
        }
        for (int count = data.oneOf(0, 0, 1, 20, 400, 1200); count > 0; count--) {
            Map<String, Object> row = newRow(nextId++);
            writer.append(form.apply(TestFiles.row(type, row)));
            merged.add(row);
            sometimesEstimate(writer);
        }
        rows = merged;
    }

    /** Estimates cut batches short and encode pages on trial, neither of which may show in the file. */
    private void sometimesEstimate(MergingWriter writer) throws IOException {
        if (random.nextInt(300) == 0 && writer.estimatedBytes() <= 0) {
            throw new AssertionError("A file is never empty");
        }
    }

    private Map<String, Object> newRow(long id) {
        Map<String, Object> row = data.row(payload);
        row.put("id", id);
        row.put("version", "v" + version);
        return row;
    }

    private FileSettings randomSettings() {
        return new FileSettings(
                data.oneOf(
                        CompressionCodecName.SNAPPY,
                        CompressionCodecName.GZIP,
                        CompressionCodecName.ZSTD,
                        CompressionCodecName.UNCOMPRESSED),
                data.oneOf(4_000, 40_000, 1 << 27),
                data.oneOf(200, 2_000, 1 << 20),
                data.oneOf(17, 100, 20_000),
                random.nextInt(6) > 0,
                TestFiles.HADOOP,
                new GzipEffort());
    }
}
