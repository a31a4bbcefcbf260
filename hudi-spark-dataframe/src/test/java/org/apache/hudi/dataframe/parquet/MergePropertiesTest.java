package org.apache.hudi.dataframe.parquet;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.to_json;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterTry;
import net.jqwik.api.lifecycle.BeforeTry;
import org.apache.commons.io.FileUtils;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Merges by pages must give what a row-by-row merge gives, to every reader. A failure names its seed. */
class MergePropertiesTest {
    private static final boolean WIDE = Boolean.getBoolean("wide");

    private Path directory;

    @BeforeTry
    void createDirectory() throws IOException {
        directory = Files.createTempDirectory("merge");
    }

    @AfterTry
    void deleteDirectory() throws IOException {
        FileUtils.deleteDirectory(directory.toFile());
    }

    @Provide
    Arbitrary<Long> manySeeds() {
        return seeds(0, WIDE ? 1000 : 40);
    }

    @Provide
    Arbitrary<Long> someSeeds() {
        return seeds(10_000, WIDE ? 200 : 10);
    }

    @Provide
    Arbitrary<Long> fewSeeds() {
        return seeds(20_000, WIDE ? 40 : 2);
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void parquetReadsTheSameValuesAndFindsTheMetadataTrue(@ForAll("manySeeds") long seed) throws IOException {
        RandomMerge merge = new RandomMerge(seed, directory);
        for (int round = 0; round < 3; round++) {
            merge.next();
            audit(merge);
        }
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void joinedFilesHoldAllTheirRowsAndCanBeMergedAgain(@ForAll("manySeeds") long seed) throws IOException {
        RandomMerge merge = new RandomMerge(seed, directory);
        merge.join();
        audit(merge);
        merge.next();
        audit(merge);
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void aScanGivesTheRowsThatAnyWriterStored(@ForAll("manySeeds") long seed) throws IOException {
        new RandomMerge(seed, directory).scan();
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void duckDbReadsTheSameRowsUnderFilters(@ForAll("someSeeds") long seed) throws IOException, SQLException {
        RandomMerge merge = twoMergesAndPerhapsAJoin(seed);
        Path reference = merge.reference();
        try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
            assertThat(readWithDuckDb(duckDb, merge.file(), "true")).hasSameSizeAs(merge.rows());
            for (String filter : filters(merge)) {
                assertThat(readWithDuckDb(duckDb, merge.file(), filter))
                        .as(filter)
                        .isEqualTo(readWithDuckDb(duckDb, reference, filter));
            }
        }
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void bothSparkReadersReadTheSameRowsUnderFilters(@ForAll("fewSeeds") long seed) throws IOException {
        RandomMerge merge = twoMergesAndPerhapsAJoin(seed);
        Path reference = merge.reference();
        SparkSession spark = TestSpark.session().newSession();
        spark.conf().set("spark.sql.codegen.wholeStage", false);
        for (String filter : filters(merge)) {
            List<String> expected = readWithSpark(spark, reference, merge.type(), filter, false);
            assertThat(readWithSpark(spark, merge.file(), merge.type(), filter, false))
                    .as(filter)
                    .isEqualTo(expected);
            assertThat(readWithSpark(spark, merge.file(), merge.type(), filter, true))
                    .as(filter)
                    .isEqualTo(expected);
        }
    }

    private static void audit(RandomMerge merge) throws IOException {
        Map<String, List<FileAudit.Entry>> actual = FileAudit.audit(merge.file());
        Map<String, List<FileAudit.Entry>> expected = FileAudit.entries(merge.reference());
        assertThat(actual.keySet()).containsExactlyElementsOf(expected.keySet());
        expected.forEach(
                (column, entries) -> assertThat(actual.get(column)).as(column).isEqualTo(entries));
    }

    private RandomMerge twoMergesAndPerhapsAJoin(long seed) throws IOException {
        RandomMerge merge = new RandomMerge(seed, directory);
        merge.next();
        merge.next();
        if (seed % 2 == 1) {
            merge.join();
        }
        return merge;
    }

    /** Filters that statistics, dictionaries and page indexes can answer in part. */
    private static List<String> filters(RandomMerge merge) {
        List<String> filters = new ArrayList<>(List.of("true"));
        if (!merge.rows().isEmpty()) {
            Map<String, Object> middle = merge.rows().get(merge.rows().size() / 2);
            filters.add("id >= " + middle.get("id") + " and id < " + ((long) middle.get("id") + 40)
                    + " and version = 'v2'");
            filtersOn("", merge.type(), middle).limit(4).forEach(filters::add);
        }
        return filters;
    }

    /** One for each field of a struct, at any depth, whose literals Spark and DuckDB spell alike. */
    private static Stream<String> filtersOn(String prefix, StructType struct, Map<?, ?> row) {
        return Arrays.stream(struct.fields()).flatMap(field -> {
            String column = prefix + field.name();
            DataType type = field.dataType();
            Object value = row.get(field.name());
            if (value == null) {
                return Stream.of(column + " is null");
            }
            if (type instanceof StructType nested) {
                return filtersOn(column + ".", nested, (Map<?, ?>) value);
            }
            return switch (type.typeName().replaceFirst("\\(.*", "")) {
                case "string", "integer", "long", "boolean" -> Stream.of(column + " = '" + value + "'");
                case "date" -> Stream.of(column + " > date '" + LocalDate.ofEpochDay((int) value) + "'");
                case "decimal", "short", "byte" ->
                    Stream.of("%s >= cast('%s' as %s)".formatted(column, value, type.sql()));
                // Readers differ on where NaN stands.
                case "float", "double" ->
                    Double.isNaN(((Number) value).doubleValue())
                            ? Stream.empty()
                            : Stream.of("%s <= cast('%s' as %s)".formatted(column, value, type.sql()));
                default -> Stream.empty();
            };
        });
    }

    private static List<String> readWithSpark(
            SparkSession spark, Path file, StructType type, String filter, boolean vectorized) {
        spark.conf().set("spark.sql.parquet.enableVectorizedReader", vectorized);
        return spark.read()
                .schema(type)
                .parquet(file.toString())
                .where(filter)
                .select(to_json(struct(col("*"))))
                .as(Encoders.STRING())
                .collectAsList();
    }

    private static List<String> readWithDuckDb(Connection duckDb, Path file, String filter) throws SQLException {
        try (PreparedStatement query =
                duckDb.prepareStatement("select t::varchar from read_parquet(?) t where " + filter)) {
            query.setString(1, file.toString());
            List<String> rows = new ArrayList<>();
            try (ResultSet result = query.executeQuery()) {
                while (result.next()) {
                    rows.add(result.getString(1));
                }
            }
            return rows;
        }
    }

    private static Arbitrary<Long> seeds(long first, int count) {
        return Arbitraries.of(LongStream.range(first, first + count).boxed().toList());
    }
}
