package org.apache.hudi.dataframe.parity.faults;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * A batch of updates, inserts and deletes, and the table that it must leave. Keys fall into three classes, each one
 * input partition, so that two writers can change the same files without changing the same keys.
 *
 * @param version the ordering value, which also marks the rows' values
 */
record Changes(int version, long seed, Source source, List<Integer> keyClasses) implements Upsert.Input {
    enum Source {
        FIXED,
        /** Also has rows with keys from {@code uuid()} and partitions from {@code rand()}. */
        RANDOM,
        /** Gives other keys and values each time that it is evaluated. */
        CHANGING,
        /** Only keys that the table lacks, for a bulk insert. */
        NEW_KEYS
    }

    private static final String COLUMNS = "id string, p string, ts int, v string, _hoodie_is_deleted boolean";
    private static final int RANDOM_ROWS = 10;
    private static final List<String> SORT_MODES = List.of(
            "NONE",
            "GLOBAL_SORT",
            "PARTITION_SORT",
            "PARTITION_PATH_REPARTITION",
            "PARTITION_PATH_REPARTITION_AND_SORT");

    static Changes fixed(int version, long seed, Integer... keyClasses) {
        return new Changes(version, seed, Source.FIXED, List.of(keyClasses));
    }

    @Override
    public Dataset<Row> rows(SparkSession spark) {
        JavaRDD<Row> drawn = JavaSparkContext.fromSparkContext(spark.sparkContext())
                .parallelize(keyClasses, keyClasses.size())
                .flatMap(keyClass -> draw(
                                keyClass,
                                source == Source.CHANGING
                                        ? ThreadLocalRandom.current().nextLong()
                                        : seed)
                        .iterator());
        Dataset<Row> rows = spark.createDataFrame(drawn, StructType.fromDDL(COLUMNS));
        return source != Source.RANDOM
                ? rows
                : rows.union(spark.range(RANDOM_ROWS)
                        .repartition(2)
                        .selectExpr(
                                "uuid()",
                                "concat('p', int(rand() * 3))",
                                "" + version,
                                "'" + randomValue() + "'",
                                "false"));
    }

    /** Of the write that takes these changes. A bulk insert has the sort mode that its seed picks. */
    String options() {
        return source != Source.NEW_KEYS
                ? ""
                : Options.BULK_INSERT + "hoodie.bulkinsert.sort.mode="
                        + SORT_MODES.get((int) (seed % SORT_MODES.size()));
    }

    /** The values by key that these changes must leave. Of an input that varies, it takes the one run that was seen. */
    Map<String, String> after(Map<String, String> before, Map<String, String> seen) {
        Map<String, String> expected = new TreeMap<>(before);
        for (int keyClass : keyClasses) {
            String prefix = valuePrefix(keyClass);
            long run = seen.values().stream()
                    .filter(value -> source == Source.CHANGING && value.startsWith(prefix))
                    .map(value -> Long.parseLong(value.substring(prefix.length())))
                    .findFirst()
                    .orElse(seed);
            draw(keyClass, run)
                    .forEach(row -> expected.compute(
                            row.getString(0), (key, old) -> row.getBoolean(4) ? null : row.getString(3)));
        }
        if (source == Source.RANDOM) {
            Stream.concat(
                            seen.keySet().stream().filter(key -> seen.get(key).equals(randomValue())),
                            IntStream.range(0, RANDOM_ROWS).mapToObj(i -> "missing " + i))
                    .limit(RANDOM_ROWS)
                    .forEach(key -> expected.put(key, randomValue()));
        }
        return expected;
    }

    private List<Row> draw(int keyClass, long run) {
        Random random = new Random(run * 31 + keyClass);
        // The first version is the table. Later ones also add keys to its first partition, and only change the others.
        return IntStream.range(0, version == 1 ? 60 : 75)
                .filter(n -> version == 1 || random.nextBoolean())
                .mapToObj(n -> RowFactory.create(
                        keyClass + (source == Source.NEW_KEYS ? "-new-" : "-") + n,
                        "p" + (n < 60 ? n % 3 : 0),
                        version,
                        valuePrefix(keyClass) + run,
                        version > 1 && source != Source.NEW_KEYS && random.nextInt(10) == 0))
                .toList();
    }

    private String valuePrefix(int keyClass) {
        return version + " " + keyClass + " ";
    }

    private String randomValue() {
        return version + " random";
    }
}
