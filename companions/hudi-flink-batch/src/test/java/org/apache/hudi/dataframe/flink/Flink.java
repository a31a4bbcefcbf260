package org.apache.hudi.dataframe.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;

/** Runs jobs on a MiniCluster, and gives their rows in the form of {@link SparkRows}. */
final class Flink {
    /** A job without a class path of its own would load its classes from the JVM's, which has Spark. */
    private static final URI JOB_CLASS_PATH = SparkRows.FOLDER.toUri();

    private static MiniCluster cluster;

    private Flink() {}

    static HudiBatchSource.Builder source(String table) {
        return HudiBatchSource.builder().path(SparkRows.path(table));
    }

    static MiniCluster cluster() throws Exception {
        if (cluster == null) {
            cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                    .setConfiguration(new Configuration()
                            .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                            .set(RestOptions.BIND_PORT, "0"))
                    .setNumSlotsPerTaskManager(8)
                    .build());
            cluster.start();
        }
        return cluster;
    }

    static JobID submit(StreamExecutionEnvironment job) throws Exception {
        JobGraph graph = job.getStreamGraph().getJobGraph();
        graph.setClasspaths(List.of(JOB_CLASS_PATH.toURL()));
        return cluster().submitJob(graph).get().getJobID();
    }

    static void await(JobID job) throws Exception {
        cluster().requestJobResult(job).get(1, TimeUnit.MINUTES).toJobExecutionResult(Flink.class.getClassLoader());
    }

    static JobID start(HudiBatchSource source, int readers, Configuration settings, RowSink sink) throws Exception {
        StreamExecutionEnvironment job = new StreamExecutionEnvironment(settings).setParallelism(readers);
        job.fromSource(source, WatermarkStrategy.noWatermarks(), "table")
                .uid("table")
                .addSink(sink)
                .uid("rows");
        return submit(job);
    }

    static List<Map<String, String>> read(HudiBatchSource source) throws Exception {
        RowSink sink = new RowSink(source.rowType(), (reader, rows) -> {});
        await(start(
                source, 3, new Configuration().set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH), sink));
        return sink.rows();
    }

    /** A session with the table {@code t}. Each of its queries runs on a MiniCluster of its own. */
    static TableEnvironment session(String path, String columns, String moreOptions) {
        TableEnvironment session = TableEnvironment.create(EnvironmentSettings.inBatchMode());
        session.getConfig()
                .set("parallelism.default", "2")
                .set("pipeline.classpaths", JOB_CLASS_PATH.toString())
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1");
        session.executeSql("CREATE TABLE t (" + columns + ") WITH ('connector' = 'hudi-batch', 'path' = '" + path + "'"
                + moreOptions + ")");
        return session;
    }

    static List<Map<String, String>> query(TableEnvironment session, String query) throws Exception {
        TableResult result = session.executeSql(query);
        try (CloseableIterator<Row> rows = result.collect()) {
            return CollectionUtil.iteratorToList(rows).stream().map(Flink::text).toList();
        }
    }

    static Map<String, String> text(Row row) {
        Map<String, String> values = new TreeMap<>();
        row.getFieldNames(true)
                .forEach(column -> values.put(column, SparkRows.text(row.getField(column), Flink::toJava)));
        return values;
    }

    private static Object toJava(Object value) {
        if (value instanceof Row row) {
            return IntStream.range(0, row.getArity()).mapToObj(row::getField).toList();
        }
        return value instanceof Object[] elements ? Arrays.asList(elements) : value;
    }

    /** Compares as multisets, so that a doubled row fails. */
    static void assertSameRows(List<Map<String, String>> actual, List<Map<String, String>> expected) {
        assertThat(expected).isNotEmpty();
        Map<Map<String, String>, Integer> surplus = new HashMap<>();
        actual.forEach(row -> surplus.merge(row, 1, Integer::sum));
        expected.forEach(row -> surplus.merge(row, -1, Integer::sum));
        assertThat(surplus.entrySet().stream()
                        .filter(row -> row.getValue() != 0)
                        .sorted(Comparator.comparing(
                                row -> String.valueOf(row.getKey().get("id"))))
                        .limit(4))
                .as("rows with how much more often Flink has them than Spark")
                .isEmpty();
    }

    static List<Map<String, String>> only(List<Map<String, String>> rows, String... columns) {
        return rows.stream()
                .map(row -> Stream.of(columns).collect(Collectors.toMap(column -> column, row::get)))
                .toList();
    }
}
