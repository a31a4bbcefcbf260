package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hudi.dataframe.mirror.harness.RestCatalog;
import org.apache.hudi.dataframe.mirror.harness.Sessions;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("wide")
class CatalogTest {
    private static final String ICEBERG = "hoodie.mirror.formats=iceberg;hoodie.mirror.on.failure=fail";

    @Test
    void commitsThroughAJdbcCatalogOfTheSession() {
        Map<String, String> catalog = Map.of(
                "catalog-impl",
                "org.apache.iceberg.jdbc.JdbcCatalog",
                "uri",
                "jdbc:sqlite:" + Sessions.newFolder(),
                "warehouse",
                Sessions.newFolder().toString());
        TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE);
        declare(table.writer(), catalog);
        follow(table, catalog, "hoodie.mirror.iceberg.catalog.name=lake");
    }

    @Test
    void commitsThroughARestCatalog() throws IOException {
        try (RestCatalog server = new RestCatalog()) {
            follow(
                    new TestTable(TestTable.QUICK, TestTable.NATIVE),
                    Map.of("type", "rest", "uri", server.uri(), "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO"),
                    "hoodie.mirror.iceberg.catalog.type=rest;hoodie.mirror.iceberg.catalog.uri=" + server.uri());
        }
    }

    private static void declare(SparkSession spark, Map<String, String> catalog) {
        spark.conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
        spark.conf().set("spark.sql.catalog.lake.cache-enabled", "false");
        catalog.forEach((key, value) -> spark.conf().set("spark.sql.catalog.lake." + key, value));
    }

    private static void follow(TestTable table, Map<String, String> catalog, String connection) {
        declare(table.reader(), catalog);
        String options = ICEBERG + ";" + connection + ";hoodie.mirror.iceberg.table=sales.orders";
        Runnable check =
                () -> table.assertMirroredBy(List.of(() -> table.reader().table("lake.sales.orders")), "ts > 1");
        table.write(0, 6, 1, options);
        check.run();
        table.write(Values.rows(table.writer(), Values.PLAIN.add("tags", "array<int>"), 5, 7, 2), options);
        check.run();
        table.register(TestTable.QUICK, options);
        table.sql("TRUNCATE TABLE %s");
        check.run();
        table.write(0, 4, 3, options);
        check.run();

        TestTable other = new TestTable(table.writer(), Sessions.newFolder(), TestTable.QUICK, TestTable.NATIVE);
        assertThatThrownBy(() -> other.write(0, 1, 1, options)).hasMessageContaining("[FOREIGN_TABLE]");
        assertThatThrownBy(() -> other.sync(
                        options,
                        "hoodie.mirror.iceberg.table=sales.other;hoodie.mirror.iceberg.location=" + other.path))
                .hasMessageContaining("a folder apart");

        List<String> files = table.files(".*");
        table.reader().sql("DROP TABLE lake.sales.orders");
        assertThat(table.files(".*")).isEqualTo(files).noneMatch(file -> file.startsWith("metadata/"));
    }

    @Test
    void aMirrorInAFolderOfItsOwnCanBeDroppedWithThatFolder() {
        String folder = Sessions.newFolder().toString();
        TestTable table =
                new TestTable(TestTable.QUICK, TestTable.NATIVE, ICEBERG, "hoodie.mirror.iceberg.location=" + folder);
        table.write(0, 6, 1);
        table.assertMirroredBy(
                List.of(() -> table.reader().read().format("iceberg").load(folder)));
        List<String> files = table.files(".*");
        assertThat(new HadoopTables(table.reader().sparkContext().hadoopConfiguration()).dropTable(folder, true))
                .isTrue();
        assertThat(table.files(".*")).isEqualTo(files);
    }
}
