package org.apache.hudi.dataframe.services;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.hudi.avro.model.HoodieClusteringGroup;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.model.ClusteringOperation;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieFileGroupId;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.data.HoodieJavaRDD;
import org.apache.hudi.dataframe.files.ServiceContext;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.plan.Handles;
import org.apache.hudi.dataframe.plan.ServicePlan;
import org.apache.hudi.dataframe.planning.ServicePlans;
import org.apache.hudi.dataframe.shim.ClusteringStrategyBase;
import org.apache.hudi.dataframe.table.TableSnapshot;
import org.apache.hudi.execution.bulkinsert.RowSpatialCurveSortPartitioner;
import org.apache.hudi.table.BulkInsertPartitioner;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs a clustering on the page engine. Hudi makes it by name, which no stored plan holds. */
@SuppressWarnings({"serial", "rawtypes"}) // Never leaves the driver. Hudi passes a raw table.
public final class PageClusteringStrategy<T> extends ClusteringStrategyBase<T> {
    /** Hudi hands this very object on to its client. */
    public static final class Result extends HoodieWriteMetadata<HoodieData<WriteStatus>> {
        private final ServiceWork work;

        Result(ServiceWork work, HoodieData<WriteStatus> statuses) {
            this.work = work;
            setWriteStatuses(statuses);
        }

        public ServiceWork work() {
            return work;
        }
    }

    public PageClusteringStrategy(HoodieTable table, HoodieEngineContext engine, HoodieWriteConfig config) {
        super(table, engine, config);
    }

    @Override
    protected Result cluster(
            HoodieClusteringPlan planned,
            Schema schema,
            String instant,
            Supplier<HoodieWriteMetadata<HoodieData<WriteStatus>>> byHudi) {
        ServicePlan plan = ServicePlans.clustering(getHoodieTable(), instant, schema);
        if (plan.handle() instanceof Handles.Hudi hudi) {
            return new Result(
                    new ServiceWork.ByHudi(hudi.reason()), byHudi.get().getWriteStatuses());
        }
        SparkSession spark =
                ((HoodieSparkEngineContext) getEngineContext()).getSqlContext().sparkSession();
        Clustering clustering = new Clustering(
                spark,
                ServiceContext.of(Destination.Purpose.CLUSTERING, plan, getHoodieTable(), instant, instant),
                getWriteConfig().getClusteringTargetFileMaxBytes());
        List<Clustering.Group> groups =
                planned.getInputGroups().stream().flatMap(this::byPartition).toList();
        JavaRDD<WriteStatus> files = ServicePlans.sorts(getWriteConfig(), planned)
                ? clustering.sort(
                        groups,
                        order(sorter(planned, plan.format().schema())),
                        getWriteConfig().getClusteringMaxParallelism())
                : clustering.join(groups, fileBytes(groups));
        return new Result(
                new ServiceWork.ByPages(clustering::counts, plan.format().schemaHistory()), HoodieJavaRDD.of(files));
    }

    private Clustering.Order order(BulkInsertPartitioner<Dataset<Row>> sorter) {
        return sorter instanceof RowSpatialCurveSortPartitioner
                ? new CurveOrder(sorter, getWriteConfig().getClusteringSortColumns())
                : sorter::repartitionRecords;
    }

    /** A plan does not say how large each of its slices is. */
    private Map<HoodieFileGroupId, Long> fileBytes(List<Clustering.Group> groups) {
        try (TableSnapshot table = new TableSnapshot(getHoodieTable())) {
            return table
                    .latest(groups.stream()
                            .map(Clustering.Group::partition)
                            .distinct()
                            .toList())
                    .stream()
                    .collect(Collectors.toMap(FileSlice::getFileGroupId, FileSlice::getTotalFileSize));
        }
    }

    private Stream<Clustering.Group> byPartition(HoodieClusteringGroup group) {
        return group.getSlices().stream()
                .map(slice -> clusteringOperationToFileSlice(
                        getWriteConfig().getBasePath(), ClusteringOperation.create(slice)))
                .collect(Collectors.groupingBy(FileSlice::getPartitionPath, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(partition -> new Clustering.Group(
                        partition.getKey(), partition.getValue(), Math.max(1, group.getNumOutputFileGroups())));
    }
}
