package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.SharedSpark;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What docs/hive-sync.md promises, against Hive's own metastore, which runs in this JVM and opens no socket. */
@Tag("wide")
class HiveSyncTest {
    private static final String SYNC = "hoodie.datasource.meta.sync.enable=true;hoodie.datasource.hive_sync.mode=hms;"
            + "hoodie.datasource.hive_sync.metastore.uris=;hoodie.datasource.hive_sync.database=sales;";

    /** Hive reads these from the system's properties. */
    private static final Map<String, String> METASTORE = Map.of(
            "javax.jdo.option.ConnectionURL", "jdbc:derby:memory:metastore;create=true",
            "datanucleus.schema.autoCreateAll", "true",
            "hive.metastore.schema.verification", "false",
            "hive.metastore.warehouse.dir", SharedSpark.folder("hive").toString(),
            "derby.stream.error.file", SharedSpark.folder("derby.log").toString());

    private static HiveMetaStoreClient hive;

    @BeforeAll
    static void startMetastore() throws Exception {
        METASTORE.forEach(System::setProperty);
        hive = new HiveMetaStoreClient(new HiveConf());
    }

    @AfterAll
    static void stopMetastore() {
        hive.close();
        METASTORE.keySet().forEach(System::clearProperty);
    }

    @Test
    void followsPartitionsColumnsAndOverwrites() throws Exception {
        UserTable table = new UserTable(SYNC);
        writer(table, "1 id, 'a' p").save();
        writer(table, "2 id, 'b' p, if(true, 'new', null) note").save();
        table.expectByPages();
        assertThat(hive.listPartitionNames("sales", table.name(), (short) -1)).containsExactly("p=a", "p=b");
        assertThat(hive.getTable("sales", table.name()).getSd().getCols())
                .extracting(FieldSchema::getName)
                .endsWith("id", "note");

        writer(table, "3 id, 'c' p, if(true, 'new', null) note")
                .mode(SaveMode.Overwrite)
                .save();
        assertThat(hive.getTable("sales", table.name()).getSd().getLocation()).endsWith(table.path());
        assertThat(hive.listPartitionNames("sales", table.name(), (short) -1)).containsExactly("p=c");
        assertThat(hive.getPartition("sales", table.name(), "p=c").getSd().getLocation())
                .endsWith(table.path() + "/c");
    }

    @Test
    void aFailedSyncKeepsTheRowsAndTheNextWriteCatchesUp() throws Exception {
        UserTable table =
                new UserTable(SYNC, UserTable.LEAN, Options.MOR, "hoodie.datasource.hive_sync.database=later");
        assertThatThrownBy(() -> writer(table, "1 id, 'a' p")
                        .option("hoodie.datasource.hive_sync.auto_create_database", "false")
                        .save())
                .hasStackTraceContaining("The rows are committed, so do not write them again");
        table.expect("id", "1");

        writer(table, "2 id, 'b' p").save();
        assertThat(hive.getAllTables("later"))
                .containsExactlyInAnyOrder(table.name(), table.name() + "_ro", table.name() + "_rt");
        assertThat(hive.listPartitionNames("later", table.name() + "_rt", (short) -1))
                .containsExactly("p=a", "p=b");
    }

    private static DataFrameWriter<Row> writer(UserTable table, String columns) {
        return table.writer(table.spark().sql("SELECT " + columns));
    }
}
