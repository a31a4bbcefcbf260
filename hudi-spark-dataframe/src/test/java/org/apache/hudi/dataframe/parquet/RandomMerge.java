package org.apache.hudi.dataframe.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parquet.gzip.GzipEffort;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** A random base file and random changes to it, made both by pages and to a plain list of its rows. It fails if a stored row that it reads on the way is not the list's. */
final class RandomMerge {
    private enum Writer {
        AVRO,
        SPARK,
        SPARK_LEGACY_FORMAT,
        PAGES
    }

    private record Part(Path file, List<Map<String, Object>> rows) {}

    private final Random random;
    private final Path directory;
    private final RandomData data;
    private final boolean nullElements;
    private boolean threeLevelLists;
    private FileSettings settings;
    private StructType payload;
    private List<Map<String, Object>> rows;
    private int version;
    private long nextId;

    RandomMerge(long seed, Path directory) throws IOException {
        this.random = new Random(seed * 0x9E3779B97F4A7C15L);
        this.directory = directory;
        Writer writer = Writer.values()[random.nextInt(Writer.values().length)];
        boolean bySpark = writer == Writer.SPARK || writer == Writer.SPARK_LEGACY_FORMAT;
        this.threeLevelLists = bySpark || random.nextBoolean();
        this.nullElements = threeLevelLists;
        this.data = new RandomData(random, nullElements);
        this.settings = randomSettings();
        this.payload = data.struct(1 + random.nextInt(6), 3);
        this.rows = newRows(data.oneOf(0, 1, 30, 300, 300, 1500));
        write(file(), writer, threeLevelLists, settings, rows);
    }

    private void write(
            Path file, Writer writer, boolean threeLevels, FileSettings with, List<Map<String, Object>> content)
            throws IOException {
        switch (writer) {
            case AVRO -> TestFiles.writeWithAvro(file, type(), threeLevels, with, random.nextBoolean(), content);
            case PAGES -> TestFiles.writeByPages(file, type(), threeLevels, with, content);
            default -> TestFiles.writeWithSpark(file, type(), writer == Writer.SPARK_LEGACY_FORMAT, with, content);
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
        nextVersion();
        try (MergingWriter writer =
                TestFiles.merge(base, file(), type(), threeLevelLists, settings, Map.of("version", "v" + version))) {
            change(writer);
            writer.finish(Map.of());
        }
    }

    /** Joins the file and some others of its schema, as any writer leaves them, with appended rows between. */
    void join() throws IOException {
        List<Part> parts = new ArrayList<>(List.of(new Part(file(), rows)));
        for (int count = data.oneOf(1, 2, 6); count > 0; count--) {
            Part part = new Part(
                    directory.resolve(version + "-" + count + ".parquet"), newRows(data.oneOf(0, 1, 3, 30, 300)));
            write(
                    part.file(),
                    data.oneOf(Writer.values()),
                    nullElements || random.nextBoolean(),
                    random.nextBoolean() ? settings : randomSettings(),
                    part.rows());
            parts.add(part);
        }
        Collections.shuffle(parts, random);
        nextVersion();
        threeLevelLists = true;
        rows = new ArrayList<>();
        try (MergingWriter writer = MergingWriter.create(
                TestFiles.schema(type(), threeLevelLists), type(), settings, Files.newOutputStream(file()))) {
            for (Part part : parts) {
                append(writer, data.oneOf(0, 0, 0, 1, 150), row -> row, rows);
                BaseFile stored = TestFiles.open(part.file());
                writer.join(stored, TestFiles.match(stored, type(), threeLevelLists), Map.of());
                writer.endJoin();
                rows.addAll(inCurrentTypes(part.rows()));
                if (random.nextBoolean()) {
                    estimate(writer);
                }
            }
            append(writer, data.oneOf(0, 0, 20), row -> row, rows);
            writer.finish(Map.of());
        }
    }

    /** Reads the file as its next version would hold it: every row in turn, and then some out of order. */
    void scan() throws IOException {
        BaseFile stored = TestFiles.open(file());
        nextVersion();
        try (RowScan scan = new RowScan(stored, TestFiles.match(stored, type(), threeLevelLists), type(), settings)) {
            for (int i = 0; i < rows.size() + Math.min(rows.size(), 10); i++) {
                int position = i < rows.size() ? i : random.nextInt(rows.size());
                requireRow(scan, position, rows.get(position));
            }
        }
    }

    private void nextVersion() {
        version++;
        if (random.nextInt(4) == 0) {
            payload = RandomPromotions.of(payload, random);
            rows = inCurrentTypes(rows);
        }
        if (random.nextInt(4) == 0) {
            payload = data.evolve(payload);
            threeLevelLists |= random.nextBoolean();
        }
        if (random.nextInt(4) == 0) {
            settings = randomSettings();
        }
    }

    private List<Map<String, Object>> inCurrentTypes(List<Map<String, Object>> older) {
        StructType type = type();
        return older.stream().map(row -> RandomPromotions.row(type, row)).toList();
    }

    private void change(MergingWriter writer) throws IOException {
        StructType type = type();
        double reads = data.oneOf(0.0, 0.0, 0.02, 0.5, 1.0);
        Set<String> unread = random.nextBoolean() ? Set.of() : Set.of(data.oneOf(type.fieldNames()));
        // Merely asking for stored rows changes how the merge decodes its pages.
        StoredRows stored = reads == 0 ? null : writer.storedRows(type, column -> !unread.contains(column));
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
            if (random.nextDouble() < reads) {
                Map<String, Object> read = new HashMap<>(row);
                read.keySet().removeAll(unread);
                requireRow(stored, position, read);
            }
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
        append(writer, data.oneOf(0, 0, 1, 20, 400, 1200), form, merged);
        rows = merged;
    }

    private void append(
            MergingWriter writer, int count, UnaryOperator<InternalRow> form, List<Map<String, Object>> written)
            throws IOException {
        StructType type = type();
        for (Map<String, Object> row : newRows(count)) {
            writer.append(form.apply(TestFiles.row(type, row)));
            written.add(row);
            sometimesEstimate(writer);
        }
    }

    private void requireRow(StoredRows stored, int position, Map<String, Object> expected) throws IOException {
        StructType type = type();
        assertThat(TestFiles.comparable(type, stored.at(position)))
                .as("row %d", position)
                .isEqualTo(TestFiles.comparable(type, TestFiles.row(type, expected)));
    }

    /** Estimates cut batches short and encode pages on trial, neither of which may show in the file. */
    private void sometimesEstimate(MergingWriter writer) throws IOException {
        if (random.nextInt(300) == 0) {
            estimate(writer);
        }
    }

    private static void estimate(MergingWriter writer) throws IOException {
        assertThat(writer.estimatedBytes()).isPositive();
    }

    private List<Map<String, Object>> newRows(int count) {
        return Stream.generate(() -> newRow(nextId++)).limit(count).toList();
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
