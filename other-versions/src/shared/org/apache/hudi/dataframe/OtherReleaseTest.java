package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a Spark or Hudi that it does not support, the jar leaves every write to Hudi, or refuses it if told to. */
class OtherReleaseTest {
    private static final String RELEASE = System.getProperty("unsupported.release");
    private static final Fallback CODE = Fallback.valueOf(System.getProperty("fallback.code"));
    private static final String ENABLE = "hoodie.datasource.write.dataframe.path.enable";
    private static final String FALLBACK = "hoodie.datasource.write.dataframe.fallback";
    private static final String OWN_FORMAT = "org.apache.hudi.dataframe.DefaultSource";
    private static final Map<String, String> ON = Map.of(ENABLE, "true");
    private static final Map<String, String> ON_OR_FAIL = Map.of(ENABLE, "true", FALLBACK, "fail");
    private static final StringWriter WARNINGS = new StringWriter();

    @TempDir
    static Path folder;

    private static SparkSession root;

    private final SparkSession spark = root.newSession();

    @BeforeAll
    static void start() {
        root = SparkSession.builder()
                .master("local[2]")
                .config("spark.log.level", "OFF")
                .config("spark.ui.enabled", "false")
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config(
                        "spark.sql.extensions",
                        "org.apache.spark.sql.hudi.HoodieSparkSessionExtension,"
                                + "org.apache.hudi.dataframe.HoodieDataFrameExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
                .config("spark.sql.warehouse.dir", folder.resolve("warehouse").toString())
                .config("spark.sql.shuffle.partitions", "1")
                .getOrCreate();
        WriterAppender appender = WriterAppender.newBuilder()
                .setName("warnings")
                .setTarget(WARNINGS)
                .build();
        appender.start();
        Configurator.setLevel("org.apache.hudi.dataframe", Level.WARN);
        ((Logger) LogManager.getLogger("org.apache.hudi.dataframe")).addAppender(appender);
    }

    @AfterAll
    static void stop() {
        root.stop();
    }

    @Test
    void legacyWritesAndOnlyTheFlagBringsOneWarning() throws Exception {
        spark.conf().set(FALLBACK, "fail");
        save("hudi", "saved", 1, Map.of());
        save(OWN_FORMAT, "saved", 2, Map.of(ENABLE, "false"));
        stream("hudi", "streamed", 1, Map.of());
        spark.sql("create table stated (id int, v string) using hudi tblproperties (primaryKey = 'id')");
        spark.sql("insert into stated values (1, 'v')");
        assertThat(WARNINGS.toString()).isEmpty();

        spark.conf().unset(FALLBACK);
        save("hudi", "saved", 3, ON);
        save(OWN_FORMAT, "saved", 4, ON);
        stream("hudi", "streamed", 2, ON);
        spark.conf().set(ENABLE, "true");
        spark.sql("insert into stated values (2, 'v')");
        assertThat(WARNINGS.toString().lines())
                .singleElement()
                .asString()
                .contains(RELEASE, CODE.tag(), "legacy writer");
        assertThat(WARNINGS.toString().contains("Rehearsal THIS_JAR certify"))
                .isEqualTo(CODE == Fallback.OTHER_RELEASE);

        spark.conf().set(FALLBACK, "fail");
        assertThat(ids(spark.read().format("hudi").load(path("saved")))).containsExactly(1, 2, 3, 4);
        assertThat(ids(spark.read().format(OWN_FORMAT).load(path("streamed")))).containsExactly(1, 2);
        assertThat(ids(spark.sql("select * from stated"))).containsExactly(1, 2);
    }

    @Tag("wide")
    @Test
    void optionsOrSessionCanForbidASaveOrAStream() {
        for (String format : List.of("hudi", "org.apache.hudi", OWN_FORMAT)) {
            expectRefusal(() -> save(format, "refused", 1, ON_OR_FAIL));
            expectRefusal(() -> stream(format, "refused", 1, ON_OR_FAIL));
        }
        ON_OR_FAIL.forEach(spark.conf()::set);
        expectRefusal(() -> save("hudi", "refused", 1, Map.of()));
        expectRefusal(() -> stream("hudi", "refused", 1, Map.of()));
        expectRefusal(
                () -> spark.sql("create table refused using hudi location '" + path("refused") + "' as select 1 id"));
        assertThat(folder.resolve("refused")).doesNotExist();

        spark.sql("select 1 id").write().parquet(path("parquet"));
        assertThat(ids(spark.read().parquet(path("parquet")))).containsExactly(1);
    }

    @Test
    void tableCanForbidEveryWriteUnlessTheSessionSaysOtherwise() throws IOException {
        spark.sql(
                "create table strict (id int, v string) using hudi location '%s' tblproperties (primaryKey = 'id', '%s' = 'true', '%s' = 'fail')"
                        .formatted(path("strict"), ENABLE, FALLBACK));
        expectRefusal(() -> spark.sql("insert into strict values (1, 'v')"));
        expectRefusal(() -> spark.sql("update strict set v = 'w'"));
        expectRefusal(() -> spark.sql("delete from strict where id = 1"));
        expectRefusal(() -> spark.sql(
                "merge into strict t using (select 1 id, 'v' v) s on t.id = s.id when not matched then insert *"));
        assertThat(ids(spark.sql("select * from strict"))).isEmpty();

        spark.conf().set(ENABLE, "false");
        spark.sql("insert into strict values (2, 'v')");

        // A write by path sees hoodie.properties alone, where not every release keeps a table's properties.
        spark.conf().unset(ENABLE);
        Files.writeString(
                folder.resolve("strict/.hoodie/hoodie.properties"),
                ENABLE + "=true\n" + FALLBACK + "=fail\n",
                StandardOpenOption.APPEND);
        Files.deleteIfExists(folder.resolve("strict/.hoodie/.hoodie.properties.crc"));
        expectRefusal(() -> save("hudi", "strict", 1, Map.of()));
        expectRefusal(() -> stream("hudi", "strict", 1, Map.of()));
        assertThat(ids(spark.sql("select * from strict"))).containsExactly(2);
    }

    private static void expectRefusal(ThrowingCallable write) {
        assertThatThrownBy(write)
                .isInstanceOf(HoodieNotSupportedException.class)
                .hasMessageContainingAll(RELEASE, CODE.tag());
    }

    private void save(String format, String table, int id, Map<String, String> options) {
        spark.sql("select " + id + " id, 'v' v")
                .write()
                .format(format)
                .options(options(table, options))
                .mode("append")
                .save();
    }

    private void stream(String format, String table, int id, Map<String, String> options) throws Exception {
        Path input = Files.createDirectories(folder.resolve(table + "_input"));
        Files.writeString(input.resolve(id + ".json"), "{\"id\":" + id + ",\"v\":\"v\"}");
        spark.readStream()
                .schema("id int, v string")
                .json(input.toString())
                .writeStream()
                .format(format)
                .options(options(table, options))
                .option("checkpointLocation", path(table + "_checkpoint"))
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
    }

    private static Map<String, String> options(String table, Map<String, String> more) {
        Map<String, String> options = new HashMap<>(more);
        options.put("path", path(table));
        options.put("hoodie.table.name", table);
        options.put("hoodie.datasource.write.recordkey.field", "id");
        return options;
    }

    private static String path(String name) {
        return folder.resolve(name).toString();
    }

    private static List<Integer> ids(Dataset<Row> rows) {
        return rows.select("id").collectAsList().stream()
                .map(row -> row.getInt(0))
                .sorted()
                .toList();
    }
}
