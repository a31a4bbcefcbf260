package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.ui.SQLAppStatusStore;
import org.apache.spark.sql.execution.ui.SQLExecutionUIData;
import org.apache.spark.sql.execution.ui.SparkPlanGraphNode;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OnePlanTest {
    private static final AtomicInteger EVALUATED = new AtomicInteger();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUpsertIsOnePlanThatReadsItsInputOnce(boolean adaptive) throws TimeoutException {
        SparkSession session = TestSpark.session().newSession();
        session.conf().set("spark.sql.adaptive.enabled", adaptive);
        TestTable table = new TestTable(session, folder);
        table.write(session.range(100).selectExpr("id", "'a' p", "1 ts", "'old' v", "false _hoodie_is_deleted"));

        EVALUATED.set(0);
        UDF1<Long, String> counted = id -> "new" + EVALUATED.incrementAndGet();
        Dataset<Row> batch = session.range(90, 105)
                .repartition(3, functions.col("id"))
                .withColumn("v", functions.udf(counted, DataTypes.StringType).apply(functions.col("id")))
                .selectExpr("id", "'a' p", "2 ts", "v", "id < 92 _hoodie_is_deleted");
        table.write(batch);
        assertThat(EVALUATED).hasValue(15);

        session.sparkContext().listenerBus().waitUntilEmpty();
        SQLAppStatusStore ui = session.sharedState().statusStore();
        SQLExecutionUIData write = Scala.list(ui.executionsList()).stream()
                .filter(execution -> execution.physicalPlanDescription().contains("HoodieWriteFiles"))
                .reduce((earlier, later) -> later)
                .orElseThrow();
        List<SparkPlanGraphNode> nodes =
                Scala.list(ui.planGraph(write.executionId()).allNodes());
        assertThat(nodes.stream().map(SparkPlanGraphNode::name))
                .containsSubsequence(
                        "HoodieWriteFiles", "HoodieRoutingShuffle", "SortMergeJoin", "HoodieKeepLatest", "Range");

        Map<Object, String> values = Scala.javaMap(ui.executionMetrics(write.executionId()));
        Map<String, String> metrics = new HashMap<>();
        Scala.list(nodes.get(0).metrics())
                .forEach(metric -> metrics.put(metric.name(), values.get(metric.accumulatorId())));
        assertThat(metrics)
                .containsAllEntriesOf(Map.of(
                        "rows inserted",
                        "5",
                        "rows updated",
                        "8",
                        "rows deleted",
                        "2",
                        "rows copied",
                        "90",
                        "files written",
                        "1"));
        assertThat(metrics.get("bytes written")).endsWith("KiB");

        assertThat(Scala.javaMap(write.jobs()).keySet().stream()
                        .sorted()
                        .map(job -> session.sparkContext()
                                .statusStore()
                                .job((Integer) job)
                                .description()
                                .getOrElse(() -> "")))
                .containsSubsequence(
                        "Hudi write: read input and build keys: t", "Hudi write: locate stored keys: t",
                        "Hudi write: resolve and route rows: t", "Hudi write: write files: t");
    }
}
