package org.apache.hudi.dataframe.parity.results;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.callback.HoodieWriteCommitCallback;
import org.apache.hudi.callback.common.HoodieWriteCommitCallbackMessage;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.sync.common.HoodieSyncTool;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing old is deleted until its replacement is whole, and nothing that a write did not create or replace. */
class OverwriteTest {
    private static final String FALLS_BACK =
            "hoodie.index.type=INMEMORY;" + Options.WRITE + "dataframe.fallback=legacy;";
    private static final String GENERATED_KEYS = Options.NO_KEY + Options.INSERT;
    private static final String BAD_ROWS =
            "SELECT int(id) id, 'a' p, 1L ts, if(id = 1, raise_error('a bad row'), 'new') v FROM range(2)";
    private static final List<String> FOREIGN_FILES =
            List.of("notes.txt", "b/notes.txt", "exports/sales_2024_01.parquet");
    private static final List<String> TOLD = new CopyOnWriteArrayList<>();

    private final UserTable table = new UserTable();

    @Test
    void aFailureLeavesEveryFile() throws IOException {
        writeOldTable();
        Dataset<Row> bad = table.spark().sql(BAD_ROWS);

        for (String way :
                List.of("", GENERATED_KEYS, Options.BULK_INSERT, FALLS_BACK, FALLS_BACK + Options.BULK_INSERT)) {
            changesNothing(() -> overwrite(bad, way), "a bad row");
        }
        changesNothing(
                () -> overwrite(table.spark().sql("SELECT 1 id, 'a' p, array(1, null) a")),
                Refusal.NULL_ELEMENT.tag(),
                "column a");
        changesNothing(
                () -> overwrite(table.spark().sql("SELECT 1 id, 'notes.txt' p")),
                Refusal.FILE_IN_THE_WAY.tag(),
                "notes.txt");
        table.expect("id,v", "1,old", "2,old");
    }

    @Test
    void aStatementThatFailsLeavesEveryFile() throws IOException {
        writeOldTable();
        table.register();
        String bad = "SELECT id, ts, v, p FROM (" + BAD_ROWS + ")";

        for (String operation : List.of("upsert", "bulk_insert")) {
            table.spark().conf().set(Options.WRITE + "operation", operation);
            changesNothing(() -> table.sql("INSERT OVERWRITE $table " + bad), "a bad row");
        }
        table.spark().conf().unset(Options.WRITE + "operation");
        changesNothing(
                () -> table.sql("CREATE OR REPLACE TABLE $table USING hudi LOCATION '$path' AS " + bad),
                "REPLACE TABLE");
    }

    /** With partitions, Hudi replaces these by an ordinary commit. */
    @Test
    void saveAsTableWithoutPartitionsReplacesTheTable() throws IOException {
        table.write(rows("(1,'a',1,'old')"), Options.NO_PARTITION).register();
        addForeignFiles();

        changesNothing(() -> saveAsTable(table.spark().sql(BAD_ROWS)), "a bad row");

        saveAsTable(table.spark().sql("SELECT 3 id, 'c' p, 1L ts, 'new' v"));
        assertThat(UserTable.text(table.spark().table(table.name()), "id,v")).containsExactly("3,new");
        expectOnlyNewTable("id,v", "3,new");
    }

    @ParameterizedTest
    @ValueSource(strings = {GENERATED_KEYS, Options.BULK_INSERT})
    void theInputMayReadTheTable(String way) throws IOException {
        writeOldTable();

        overwrite(table.read().selectExpr("id + 1 id", "p", "ts", "concat(v, '!') v"), way);

        expectOnlyNewTable("id,v", "2,old!", "3,old!");
    }

    @Wide
    @ParameterizedTest
    @ValueSource(
            strings = {
                FALLS_BACK,
                Options.MOR + Options.BUCKET,
                Options.MOR + Options.VERSION_6,
                Options.NO_PARTITION,
                "hoodie.table.cdc.enabled=true",
                "hoodie.clustering.inline=true;hoodie.clustering.inline.max.commits=1"
            })
    void whateverTheNewTableIs(String way) throws IOException {
        theInputMayReadTheTable(way);
    }

    @Test
    void theNewTableHasTheNewOptionsAndIsAnnouncedAtItsPath() throws IOException {
        writeOldTable();
        Path other = table.directory().resolve("other");
        table.writer(table.read().limit(1).select("id", "p"), "hoodie.metadata.enable=false", "path=" + other)
                .save();
        Map<String, String> otherTable = FolderState.of(other);
        String options = Options.MOR + Options.key("k") + Options.partition("q") + Options.RECORD_INDEX
                + Options.OPTIMISTIC
                + "hoodie.write.lock.provider=org.apache.hudi.client.transaction.lock.FileSystemBasedLockProvider;";

        overwrite(
                table.spark().sql("VALUES ('x', 'a', 1), ('y', 'b 12%', 2) t(k, q, n)"),
                options,
                "hoodie.datasource.meta.sync.enable=true",
                "hoodie.meta.sync.client.tool.class=" + Catalog.class.getName(),
                "hoodie.write.commit.callback.on=true",
                "hoodie.write.commit.callback.class=" + Listener.class.getName());

        assertThat(TOLD).containsExactly("2 files committed to " + table.path(), "synced " + table.path());
        assertThat(table.metaClient().getTableType()).isEqualTo(HoodieTableType.MERGE_ON_READ);
        assertThat(table.metaClient().getActiveTimeline().getInstants()).hasSize(1);
        assertThat(FolderState.of(other)).isEqualTo(otherTable);
        table.writer(table.spark().sql("SELECT 'x' k, 'a' q, 5 n"), options, UserTable.LEGACY)
                .save();
        table.expect("k,n", "x,5", "y,2").expectWhere("k = 'y'", "n", "2");
    }

    @Test
    void aStreamInCompleteModeKeepsItsLastResult() throws Exception {
        writeOldTable();
        String source = SharedSpark.folder(table.name() + "_source").toString();
        table.spark().range(2).coalesce(1).write().parquet(source);
        StreamingQuery query = table.spark()
                .readStream()
                .schema("id long")
                .parquet(source)
                .groupBy()
                .count()
                .selectExpr("1 id", "'c' p", "if(count > 2, raise_error('a bad row'), string(count)) v")
                .writeStream()
                .format("hudi")
                .outputMode("complete")
                .options(table.options(Options.MOR, Options.WRITE + "streaming.retry.count=1"))
                .option("checkpointLocation", source + "_checkpoint")
                .start();
        try {
            query.processAllAvailable();
            expectOnlyNewTable("id,v", "1,2");

            changesNothing(
                    () -> {
                        table.spark().range(1).write().mode(SaveMode.Append).parquet(source);
                        query.processAllAvailable();
                    },
                    "a bad row");
        } finally {
            query.stop();
        }
    }

    @Test
    void aCreationThatFailsRemovesOnlyWhatItMade() throws IOException {
        String create =
                "CREATE TABLE $table USING hudi PARTITIONED BY (p) LOCATION '$path' TBLPROPERTIES (primaryKey = 'id'%s) AS ";
        String bad = "SELECT id, v, p FROM (" + BAD_ROWS + ")";
        String refused =
                create.formatted(", hoodie.spark.sql.insert.into.operation = 'insert', hoodie.index.type = 'INMEMORY'")
                        + bad;

        assertThatThrownBy(() -> table.sql(refused)).hasMessageContaining(Fallback.INDEX_TYPE.tag());
        assertThat(table.directory()).doesNotExist();

        addForeignFiles();
        Files.createDirectory(table.directory().resolve("empty"));
        changesNothing(() -> table.sql(refused), Fallback.INDEX_TYPE.tag());
        changesNothing(() -> table.sql(create.formatted("") + bad), "a bad row");
        // This setting leaves the rows to Hudi's bulk insert, which has written the first when it meets the second.
        changesNothing(() -> table.sql(create.formatted(", hoodie.index.type = 'INMEMORY'") + bad), "a bad row");
    }

    private void writeOldTable() throws IOException {
        table.write(rows("(1,'a',1,'old'),(2,'b',1,'old')"));
        addForeignFiles();
    }

    private void addForeignFiles() throws IOException {
        for (String name : FOREIGN_FILES) {
            Path file = table.directory().resolve(name);
            Files.createDirectories(file.getParent());
            Files.writeString(file, name);
        }
    }

    private void overwrite(Dataset<Row> rows, String... options) {
        table.writer(rows, options).mode(SaveMode.Overwrite).save();
    }

    private void saveAsTable(Dataset<Row> rows) {
        table.writer(rows, Options.NO_PARTITION).mode(SaveMode.Overwrite).saveAsTable(table.name());
    }

    private void changesNothing(ThrowingCallable write, String... mentions) throws IOException {
        Map<String, String> before = FolderState.of(table.directory());
        var failure = assertThatThrownBy(write);
        for (String mention : mentions) {
            failure.hasStackTraceContaining(mention);
        }
        assertThat(FolderState.of(table.directory())).isEqualTo(before);
    }

    private void expectOnlyNewTable(String columns, String... rows) throws IOException {
        table.expect(columns, rows);
        assertThat(UserTable.text(table.read("hoodie.metadata.enable=false"), columns))
                .containsExactlyInAnyOrder(rows);
        FOREIGN_FILES.forEach(
                name -> assertThat(table.directory().resolve(name)).hasContent(name));
        assertThat(table.directory().resolve(".hoodie/.overwrite")).doesNotExist();
        try (Stream<Path> files = Files.walk(table.directory())) {
            // A clustering that has been carried out keeps its plan, which nobody follows again.
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().endsWith(".clustering.requested"))
                    .toList()) {
                assertThat(Files.readString(file, ISO_8859_1).contains(".overwrite/"))
                        .as("%s names the staged path", file)
                        .isFalse();
            }
        }
    }

    /** Hudi makes it by name. */
    public static final class Catalog extends HoodieSyncTool {
        public Catalog(Properties properties, Configuration hadoop) {
            super(properties, hadoop);
        }

        @Override
        public void syncHoodieTable() {
            TOLD.add("synced " + props.getProperty("hoodie.datasource.meta.sync.base.path"));
        }
    }

    /** Hudi makes it by name. */
    public static final class Listener implements HoodieWriteCommitCallback {
        public Listener(HoodieWriteConfig config) {}

        @Override
        public void call(HoodieWriteCommitCallbackMessage commit) {
            TOLD.add(commit.getHoodieWriteStat().size() + " files committed to " + commit.getBasePath());
        }
    }
}
