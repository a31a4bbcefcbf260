package org.apache.hudi.dataframe.ingest.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Orders in Hudi, customers in JSON files and clicks in Kafka feed one table, which would show any row that came twice. */
public final class Shop {
    public final Pipeline pipeline;
    private final KafkaBroker kafka = KafkaBroker.shared();
    private final String topic = "clicks-" + UUID.randomUUID();
    private int days;

    /** Has the first day's data. */
    public Shop(Path folder) throws Exception {
        pipeline = new Pipeline(folder)
                .appending()
                .source("orders", "type=hudi", "path=orders")
                .json("customers", "id int, name string")
                .sql("""
                (SELECT o.id, c.name FROM orders o JOIN customers_all c ON o.customer = c.id
                 UNION
                 SELECT o.id, c.name FROM orders_all o JOIN customers c ON o.customer = c.id)
                UNION ALL
                SELECT id, page FROM clicks;
                """);
        addStored();
        kafka.source(pipeline, "clicks", topic, "id int, page string");
        addClicks();
    }

    /** One of the day's two orders is that of a customer who arrives a day later. */
    public void addDay() throws Exception {
        addStored();
        addClicks();
    }

    private void addStored() {
        days++;
        pipeline.write(
                "orders", "SELECT * FROM VALUES (%1$d1, %1$d), (%1$d2, %1$d + 1) AS t(id, customer)".formatted(days));
        pipeline.file("customers/" + days + ".json", "{\"id\":%1$d,\"name\":\"customer %1$d\"}\n".formatted(days));
    }

    private void addClicks() throws Exception {
        kafka.send(topic, 0, "{\"id\":%d3,\"page\":\"home\"}".formatted(days));
        kafka.send(topic, 1, "{\"id\":%d4,\"page\":\"cart\"}".formatted(days));
    }

    /** From the whole of each source, by Spark's and Hudi's plain readers. */
    public List<String> recomputed() {
        Dataset<Row> customers =
                Pipeline.spark().read().schema("id int, name string").json(pipeline.path("customers"));
        Dataset<Row> clicks = Pipeline.spark()
                .read()
                .format("kafka")
                .options(kafka.options())
                .option("subscribe", topic)
                .load()
                .selectExpr("inline(array(from_json(string(value), 'id int, page string')))");
        return Pipeline.text(pipeline.read("orders")
                .join(customers.withColumnRenamed("id", "customer"), "customer")
                .select("id", "name")
                .union(clicks));
    }
}
