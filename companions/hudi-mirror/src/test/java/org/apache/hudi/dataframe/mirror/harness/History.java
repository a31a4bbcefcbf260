package org.apache.hudi.dataframe.mirror.harness;

import static org.apache.hudi.dataframe.mirror.harness.TestTable.BULK;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.LEGACY;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.NATIVE;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.OFF;
import static org.apache.hudi.dataframe.mirror.harness.TestTable.ON;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Does things to a table in a random order, by either writer, and compares both mirrors with it after each. */
public final class History {
    /** What can happen to a table. */
    public enum Step {
        UPSERT,
        BULK_INSERT,
        DELETE,
        OVERWRITE,
        NESTED_FIELD,
        STREAM,
        SQL_INSERT,
        SQL_UPDATE,
        SQL_DELETE,
        SQL_MERGE,
        SQL_OVERWRITE,
        ADD_COLUMN,
        DROP_PARTITION,
        TRUNCATE,
        CLUSTER,
        COMPACT,
        CLEAN,
        RESTORE,
        ROLLBACK,
        UNSEEN_COMMITS,
        KILLED_SYNC,
        TWO_SYNCS
    }

    private static final String EAGER_SERVICES =
            "hoodie.clean.commits.retained=2;hoodie.keep.min.commits=3;hoodie.keep.max.commits=4;hoodie.commits.archival.batch=1";

    private final Random random;
    private final TestTable table;
    private final boolean mergesOnRead;
    private final String settings;
    private final List<String> told = new ArrayList<>();
    private StructType columns = Values.EVERY_TYPE;
    private String writer = NATIVE;
    private int version;
    private int keys = 12;

    /** @param settings for every write, in the form of {@link TestTable#options} */
    public History(long seed, String settings) {
        this.random = new Random(seed);
        this.mergesOnRead = settings.contains(TestTable.MERGE_ON_READ);
        this.settings = ON + ";" + EAGER_SERVICES + ";" + settings;
        this.table = new TestTable(this.settings);
        told.add("seed " + seed);
    }

    public void run(Collection<Step> steps) {
        List<Step> order = new ArrayList<>(steps);
        Collections.shuffle(order, random);
        upsert(0, keys);
        for (Step step : order) {
            writer = random.nextBoolean() ? NATIVE : LEGACY;
            told.add(step + (writer.equals(NATIVE) ? "" : " (legacy)"));
            try {
                take(step);
                check();

            } catch (Exception | AssertionError e) {
                throw new AssertionError("After " + told + ": " + e, e);
            }
        }
    }

    private void take(Step step) throws Exception {
        int key = random.nextInt(keys);
        switch (step) {
            case UPSERT -> upsert(key, keys += 3);
            case BULK_INSERT -> table.write(newRows(), writer, BULK);
            case DELETE -> table.write(rows(key, key + 3), writer, "hoodie.datasource.write.operation=delete");
            case OVERWRITE ->
                rows(1, keys)
                        .write()
                        .format("hudi")
                        .options(table.writeOptions(writer))
                        .mode("overwrite")
                        .save(table.path);
            case NESTED_FIELD -> {
                columns = new StructType(Arrays.stream(columns.fields())
                        .map(column -> column.dataType() instanceof StructType struct
                                ? DataTypes.createStructField(
                                        column.name(), struct.add("more" + version, "array<int>"), true)
                                : column)
                        .toArray(StructField[]::new));
                upsert(key, key + 1);
            }
            case STREAM -> stream(rows(key, keys += 2));
            case SQL_INSERT -> sql("INSERT INTO %s BY NAME SELECT * FROM batch", newRows());
            case SQL_UPDATE -> sql("UPDATE %s SET n = -n, tags = array('z', NULL) WHERE id >= " + key);
            case SQL_DELETE -> sql("DELETE FROM %s WHERE p = 'b' OR id = " + key);
            case SQL_MERGE ->
                sql(
                        "MERGE INTO %s t USING batch b ON t.id = b.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
                        rows(key, keys += 2));
            case SQL_OVERWRITE -> sql("INSERT OVERWRITE %s BY NAME SELECT * FROM batch", rows(2, keys));
            case ADD_COLUMN -> {
                sql("ALTER TABLE %s ADD COLUMNS (added INT)");
                columns = columns.add("added", "int");
                check();
                upsert(key, key + 1);
            }
            case DROP_PARTITION -> sql("ALTER TABLE %s DROP PARTITION (p = 'a')");
            case TRUNCATE -> {
                sql("TRUNCATE TABLE %s");
                check();
                upsert(0, keys);
            }
            case CLUSTER -> sql("CALL run_clustering(table => '%s', order => 'n')");
            case COMPACT -> {
                upsert(0, keys, "hoodie.compact.inline=false");
                if (mergesOnRead) {
                    sql("CALL run_compaction(op => 'run', path => '" + table.path
                            + "', options => 'hoodie.compact.inline.max.delta.commits=1')");
                }
            }
            case CLEAN ->
                sql(
                        "CALL run_clean(table => '%s', clean_policy => 'KEEP_LATEST_FILE_VERSIONS', file_versions_retained => 1)");
            case RESTORE -> {
                upsert(key, key + 1);
                String instant = lastCommit();
                sql("CALL create_savepoint(table => '%s', commit_time => '" + instant + "')");
                upsert(0, keys += 2);
                sql("CALL rollback_to_savepoint(table => '%s', instant_time => '" + instant + "')");
                check();
                sql("CALL delete_savepoint(table => '%s', instant_time => '" + instant + "')");
            }
            case ROLLBACK -> {
                upsert(key, keys += 2, "hoodie.clean.automatic=false;hoodie.compact.inline=false");
                sql("CALL rollback_to_instant(table => '%s', instant_time => '" + lastCommit() + "')");
            }
            case UNSEEN_COMMITS -> {
                // Enough of them that the mirrors' commit is cleaned and archived.
                for (int i = 0; i < 5; i++) {
                    upsert(
                            i,
                            i + 1,
                            OFF,
                            "parquet.avro.write-old-list-structure=false",
                            NATIVE,
                            "hoodie.compact.inline=false");
                }
                upsert(key, key + 1);
            }
            case KILLED_SYNC -> {
                assertThatThrownBy(() -> Disk.during(Disk.killedAfter(random.nextInt(7)), () -> upsert(key, keys += 2)))
                        .hasMessageContaining("The data is committed");
                upsert(0, 1);
            }
            case TWO_SYNCS -> {
                assertThatThrownBy(() -> Disk.during(Disk.killedAfter(0), () -> upsert(key, keys += 2)))
                        .hasMessageContaining("The data is committed");
                Stream.of(1, 2)
                        .map(unused -> CompletableFuture.runAsync(
                                () -> table.sync(settings), work -> new Thread(work).start()))
                        .toList()
                        .forEach(CompletableFuture::join);
            }
        }
    }

    private void check() {
        int number = random.nextInt(keys) * 7 + version * 1000;
        table.assertMirrored(List.of(
                        "n >= " + number * 1.25,
                        "text = 'v" + number + "'",
                        "price < " + number * 1.25,
                        "s.a IS NULL",
                        "p = 'c é+d' AND tags IS NOT NULL",
                        "at >= timestamp_micros(" + number * 1000000007L + ")",
                        "s.b.c > 'v" + number + "'",
                        "day < date_from_unix_date(" + number + ")")
                .get(random.nextInt(8)));
    }

    private Dataset<Row> rows(int from, int to) {
        return Values.rows(table.writer(), columns, from, to, ++version);
    }

    private Dataset<Row> newRows() {
        keys += 4;
        return rows(keys - 4, keys);
    }

    private void upsert(int from, int to, String... options) {
        table.write(rows(from, to), writer, String.join(";", options));
    }

    private void sql(String statement, Dataset<Row> batch) {
        batch.createOrReplaceTempView("batch");
        sql(statement);
    }

    /** The catalog knows nothing of what writes to the path have done. The mirror is off while it learns, so as to hide no fault. */
    private void sql(String statement) {
        table.register(settings, writer, OFF);
        table.writer().conf().unset("hoodie.mirror.formats");
        table.writer().conf().set("spark.hoodie.mirror.formats", "iceberg,delta");
        table.sql(statement);
        table.writer().conf().unset("spark.hoodie.mirror.formats");
    }

    private void stream(Dataset<Row> rows) throws Exception {
        Path source = Sessions.newFolder();
        rows.write().parquet(source.resolve("rows").toString());
        table.writer()
                .readStream()
                .schema(rows.schema())
                .parquet(source.resolve("rows").toString())
                .writeStream()
                .format("hudi")
                .options(table.writeOptions(writer, "hoodie.datasource.write.streaming.disable.compaction=true"))
                .option("checkpointLocation", source.resolve("checkpoint").toString())
                .trigger(Trigger.AvailableNow())
                .start(table.path)
                .awaitTermination();
    }

    private String lastCommit() {
        return table.commits().lastInstant().get().requestedTime();
    }
}
