package org.apache.hudi.dataframe.commit;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.dataframe.files.DataFrameWriteTask;
import org.apache.hudi.dataframe.files.FileContext;
import org.apache.hudi.dataframe.files.Piece;
import org.apache.hudi.dataframe.routing.HoodieRoutingShuffle;
import org.apache.hudi.dataframe.routing.RoutedRows;
import org.apache.hudi.dataframe.shim.PlanNode;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.dataframe.shim.SparkUi;
import org.apache.hudi.dataframe.stages.WriteContext;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** The plan's top operator: runs a {@link DataFrameWriteTask} for each task of the routing shuffle. */
@SuppressWarnings("serial")
public final class WriteFiles extends PlanNode {
    private final transient HoodieRoutingShuffle changes;
    private final transient Map<WriteSummary.Figure, SQLMetric> metrics = new EnumMap<>(WriteSummary.Figure.class);
    private final String description;

    public WriteFiles(WriteContext write, HoodieRoutingShuffle changes) {
        super("HoodieWriteFiles", Scala.seqOf(), List.of(changes));
        this.changes = changes;
        this.description =
                write.settings().operation().value() + " " + write.config().getTableName();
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
    public scala.collection.immutable.Map<String, SQLMetric> metrics() {
        Map<String, SQLMetric> named = new LinkedHashMap<>();
        metrics.forEach((figure, metric) -> named.put(figure.key(), metric));
        return Scala.orderedMap(named);
    }

    @Override
    public String argString(int maxFields) {
        return description;
    }

    /** Hudi's commit takes the tasks' statuses, which are not rows. */
    JavaRDD<WriteStatus> statuses(FileContext job) {
        SparkUi.show(this);
        return new Statuses(changes.doExecute(), job).toJavaRDD();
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

    private static final class Statuses extends RDD<WriteStatus> {
        private final RoutedRows rows;
        private final FileContext job;

        Statuses(RoutedRows rows, FileContext job) {
            super(rows, Scala.tag(WriteStatus.class));
            this.rows = rows;
            this.job = job;
        }

        @Override
        public Partition[] getPartitions() {
            return rows.partitions();
        }

        @Override
        public scala.collection.Iterator<WriteStatus> compute(Partition task, TaskContext context) {
            List<Piece> pieces = ((RoutedRows.Task) task).pieces();
            return Scala.iterator(DataFrameWriteTask.run(job, pieces, Scala.javaIterator(rows.iterator(task, context)))
                    .iterator());
        }
    }
}
