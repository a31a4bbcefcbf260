package org.apache.hudi.dataframe.commit;

import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.dataframe.files.DataFrameWriteTask;
import org.apache.hudi.dataframe.files.FileContext;
import org.apache.hudi.dataframe.files.statistics.HandedStatistics;
import org.apache.hudi.dataframe.plan.WritePlan;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.RoutedRows;
import org.apache.hudi.dataframe.routing.RoutingPlan;
import org.apache.hudi.dataframe.shim.JavaRdd;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.SparkUi;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The plan's top operator: runs a {@link DataFrameWriteTask} for each task of its input. */
@SuppressWarnings("serial")
public final class WriteFiles extends PlanNode {
    private final transient WriteContext write;

    private final transient Map<WriteSummary.Figure, SQLMetric> metrics = new EnumMap<>(WriteSummary.Figure.class);
    private final String description;

    public WriteFiles(WriteContext write, SparkPlan changes) {
        super("HoodieWriteFiles", List.of(), List.of(changes));
        this.write = write;

        WritePlan plan = write.plan();
        Optional<Reason> hudisHandle = plan.files().handles().merges().hudisFor();
        this.description = plan.operation().value() + " " + plan.table()
                + hudisHandle
                        .map(reason -> ", base files through Hudi's handle for " + reason)
                        .orElse("");
        SparkContext spark = write.spark().sc();
        for (WriteSummary.Figure figure : WriteSummary.Figure.values()) {
            metrics.put(
                    figure,
                    figure == WriteSummary.Figure.BYTES_WRITTEN
                            ? SQLMetrics.createSizeMetric(spark, figure.label(), -1)
                            : SQLMetrics.createMetric(spark, figure.label()));
        }
    }

    @Override
    protected Map<String, SQLMetric> namedMetrics() {
        Map<String, SQLMetric> named = new LinkedHashMap<>();
        metrics.forEach((figure, metric) -> named.put(figure.key(), metric));
        return named;
    }

    @Override
    public String argString(int maxFields) {
        return description;
    }

    /** Empty if each task of the input writes its own rows. */
    Optional<HoodieRoutingShuffle> shuffle() {
        return input() instanceof HoodieRoutingShuffle shuffle ? Optional.of(shuffle) : Optional.empty();
    }

    /** Hudi's commit takes the tasks' statuses, which are not rows. */
    JavaRDD<WriteStatus> statuses(RoutingPlan routes) {
        shuffle().ifPresent(shuffle -> shuffle.deal(routes.tasks()));
        FileContext job = FileContext.of(
                write.plan().files(),
                write.table().get(),
                write.instant(),
                write.ledger().open(),
                routes.fileBytesPerByte());
        SparkUi.show(this);
        return new Statuses(input().execute(), job).toJavaRDD();
    }

    @Override
    public RDD<InternalRow> doExecute() {
        throw new IllegalStateException("Cannot write files outside a commit");
    }

    /** From the driver, where a task that ran twice is counted once. */
    void publish(WriteSummary summary) {
        metrics.forEach((figure, metric) -> metric.set(summary.get(figure)));
        SparkUi.publishMetrics(this);
    }

    private static final class Statuses extends JavaRdd<WriteStatus> {

        private final RDD<InternalRow> rows;
        private final String seed = UUID.randomUUID().toString();
        private final FileContext job;

        Statuses(RDD<InternalRow> rows, FileContext job) {
            super(new OneToOneDependency<>(rows), WriteStatus.class);
            this.rows = rows;
            this.job = job;
        }

        @Override
        public Partition[] getPartitions() {
            return rows.partitions();
        }

        @Override
        protected Iterator<WriteStatus> rows(Partition task, TaskContext context) {
            Iterator<InternalRow> changes = Scala.javaIterator(rows.iterator(task, context));
            List<WriteStatus> written = task instanceof RoutedRows.Task routed
                    ? DataFrameWriteTask.run(job, routed.pieces(), changes)
                    : DataFrameWriteTask.runInPlace(job, seed + "/" + task.index(), changes);
            HandedStatistics.withholdSurplus(written);
            return written.iterator();
        }
    }
}
