package org.apache.hudi.dataframe.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.shim.ParquetColumns;
import org.apache.hudi.dataframe.shim.Streams;
import org.apache.hudi.dataframe.shim.Versions;
import org.apache.hudi.storage.StoragePath;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("every-pair")
class Spark41Test {
    @TempDir
    Path folder;

    @Test
    void theJarLinksAndMayBeCertified() throws IOException {
        assertThat(Versions.RUNNING)
                .matches(Versions::suitJar)
                .matches(versions -> versions.spark().startsWith("4.1.") && !versions.areTested());
        assertThat(LinkCheck.faults()).isEmpty();
    }

    @Test
    void theCallsThatHaveMovedRun() throws Exception {
        try (SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.log.level", "OFF")
                .config("spark.ui.enabled", "false")
                .getOrCreate()) {
            File input = folder.resolve("input").toFile();
            StructType columns = StructType.fromDDL("id long");
            spark.range(7, 8, 1, 1).write().parquet(input.toString());

            File file = input.listFiles((parent, name) -> name.endsWith(".parquet"))[0];
            try (var rows = ParquetColumns.read(
                            new Configuration(),
                            new StoragePath(file.toString()),
                            file.length(),
                            columns,
                            footer -> true)
                    .orElseThrow()) {
                assertThat(rows.next().getLong(0)).isEqualTo(7);
            }

            List<Long> planned = new ArrayList<>();
            VoidFunction2<Dataset<Row>, Long> batch = (rows, id) ->
                    planned.add(Streams.plannedMillis(spark.streams().get(Streams.runningQuery(spark)), id));
            spark.readStream()
                    .schema(columns)
                    .parquet(input.toString())
                    .writeStream()
                    .foreachBatch(batch)
                    .option("checkpointLocation", folder.resolve("checkpoint").toString())
                    .trigger(Trigger.AvailableNow())
                    .start()
                    .awaitTermination();
            assertThat(Files.readString(folder.resolve("checkpoint/offsets/0")))
                    .contains("\"batchTimestampMs\":" + planned.get(0));
        }
    }
}
