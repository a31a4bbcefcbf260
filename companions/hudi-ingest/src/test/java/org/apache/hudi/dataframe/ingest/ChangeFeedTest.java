package org.apache.hudi.dataframe.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeFeedTest {
    @Test
    @Tag("every-pair")
    void aRoundWritesTheRowsOfTheFeed(@TempDir Path folder) {
        Pipeline pipeline = new Pipeline(folder)
                .source("orders", "type=hudi_changes", "path=orders")
                .sql("SELECT id, _hoodie_is_deleted FROM orders;");
        pipeline.write("orders", "SELECT * FROM range(2)", "hoodie.metadata.enable=false");
        pipeline.set("hoodie.metadata.enable", "false").run();
        assertThat(pipeline.run().commit()).isEmpty();
        assertThat(pipeline.rows()).containsExactly("0 false", "1 false");
    }

    @Test
    @Tag("wide")
    void aDeleteAndAnUpdateReachTheTargetBesideAnIdleSource(@TempDir Path folder) {
        Pipeline pipeline = new Pipeline(folder)
                .source("orders", "type=hudi_changes", "path=orders")
                .json("notes", "id int, note string")
                .sql("SELECT id, price, note, _hoodie_is_deleted FROM orders LEFT JOIN notes USING (id)");
        pipeline.write(
                "orders",
                "SELECT * FROM VALUES (1, 1.25, false), (2, 2.25, false), (3, 3.25, false) AS t(id, price, _hoodie_is_deleted)");
        pipeline.run();
        pipeline.write(
                "orders", "SELECT * FROM VALUES (1, 0.00, true), (2, 2.75, false) AS t(id, price, _hoodie_is_deleted)");

        Round round = pipeline.run();

        assertThat(round.sources().get("orders").rows()).isEqualTo(2);
        assertThat(round.toString()).contains("0 inserted, 1 updated, 1 deleted", "notes: idle at file 0");
        assertThat(pipeline.rows()).containsExactly("2 2.75 null false", "3 3.25 null false");
    }

    @Test
    @Tag("wide")
    void theManualsJoinKeepsADeleteWhosePartnerHasGoneToo(@TempDir Path folder) {
        String quick = "hoodie.metadata.enable=false";
        Pipeline pipeline = new Pipeline(folder)
                .set("hoodie.metadata.enable", "false")
                .source("orders", "type=hudi_changes", "path=orders")
                .source("customers", "type=hudi_changes", "path=customers")
                .sql("""
                        SELECT o.id, c.name, o._hoodie_is_deleted FROM orders o LEFT JOIN customers_all c ON o.customer_id = c.id
                        WHERE c.id IS NOT NULL OR o._hoodie_is_deleted
                        UNION
                        SELECT o.id, c.name, c._hoodie_is_deleted FROM orders_all o JOIN customers c ON o.customer_id = c.id""");
        pipeline.write("orders", "SELECT id, id DIV 2 AS customer_id FROM range(4)", quick);
        pipeline.write("customers", "SELECT id, 'n' || id AS name FROM range(2)", quick);
        pipeline.run();
        String delete = "hoodie.datasource.write.operation=delete";
        pipeline.write("orders", "SELECT 0L AS id, 0L AS customer_id", quick, delete);
        pipeline.write("customers", "SELECT 0L AS id, '' AS name", quick, delete);
        pipeline.run();
        assertThat(pipeline.rows()).containsExactly("2 n1 false", "3 n1 false");
    }

    @Test
    @Tag("wide")
    void movedRowsSurviveAShuffleAndAnotherSourceKeepsItsOrder(@TempDir Path folder) {
        Pipeline pipeline = new Pipeline(folder)
                .set("hoodie.metadata.enable", "false")
                .source("orders", "type=hudi_changes", "path=orders")
                .json("edits", "id long, p string, gone boolean")
                .sql(
                        "(SELECT id, p, _hoodie_is_deleted FROM orders ORDER BY hash(id, p)) UNION ALL SELECT * FROM edits");
        String[] options = {
            "hoodie.metadata.enable=false",
            "hoodie.datasource.write.partitionpath.field=p",
            "hoodie.index.type=GLOBAL_SIMPLE",
            "hoodie.simple.index.update.partition.path=true"
        };
        pipeline.write("orders", "SELECT id, 'a' AS p FROM range(20)", options);
        pipeline.run();
        pipeline.write("orders", "SELECT id, 'b' AS p FROM range(20)", options);
        pipeline.file("edits/1.json", """
                {"id":20,"p":"b","gone":false}
                {"id":20,"p":"b","gone":true}
                {"id":21,"p":"a","gone":true}
                {"id":21,"p":"b","gone":false}
                """);

        assertThat(pipeline.run().sources().get("orders").rows()).isEqualTo(40);
        assertThat(pipeline.rows())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 22)
                        .filter(id -> id != 20)
                        .mapToObj(id -> id + " b false")
                        .toList());
    }
}
