package org.apache.hudi.dataframe.services;

import java.util.List;
import java.util.Objects;
import org.apache.hudi.avro.model.HoodieCompactionOperation;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieSparkEngineContext;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.CompactionOperation;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.CompactionUtils;
import org.apache.hudi.data.HoodieJavaRDD;
import org.apache.hudi.dataframe.accounting.Counts;
import org.apache.hudi.dataframe.accounting.Tally;
import org.apache.hudi.dataframe.files.CompactionTask;
import org.apache.hudi.dataframe.files.ServiceContext;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.plan.Handles;
import org.apache.hudi.dataframe.plan.ServicePlan;
import org.apache.hudi.dataframe.planning.ServicePlans;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.hudi.table.action.compact.HoodieSparkMergeOnReadTableCompactor;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs a compaction that Hudi has planned, with a task for each file group. */
public final class Compaction {
    private Compaction() {}

    /** Hudi has made the instant inflight, and has described its own tasks without running them. This replaces them. */
    public static ServiceWork takeOver(
            HoodieTable<?, ?, ?, ?> table, String instant, HoodieWriteMetadata<HoodieData<WriteStatus>> begun) {
        ServicePlan plan = ServicePlans.compaction(
                table, instant, begun.getCommitMetadata().get());
        if (plan.handle() instanceof Handles.Hudi hudi) {
            return new ServiceWork.ByHudi(hudi.reason());
        }
        HoodieTableMetaClient meta = table.getMetaClient();
        String lastCommit = new HoodieSparkMergeOnReadTableCompactor<>().getMaxInstantTime(meta);
        ServiceContext service = ServiceContext.of(Destination.Purpose.COMPACTION, plan, table, instant, lastCommit);
        List<FileSlice> slices = slices(meta, instant);
        JavaSparkContext spark = HoodieSparkEngineContext.getSparkContext(table.getContext());
        Tally<Counts> tally = Tally.register(spark.sc(), new Counts());
        HoodieData<WriteStatus> statuses = HoodieJavaRDD.of(
                spark.parallelize(slices, Math.max(1, slices.size())).map(slice -> {
                    Counts counts = new Counts();
                    WriteStatus written = CompactionTask.run(service, slice, counts);
                    tally.add(counts);
                    return written;
                }));
        new HoodieSparkMergeOnReadTableCompactor<>()
                .maybePersist(statuses, table.getContext(), table.getConfig(), instant);
        begun.setWriteStatuses(statuses);
        return new ServiceWork.ByPages(tally::value, plan.format().schemaHistory());
    }

    /** The files that the compaction replaces. Later logs of the same file groups are not among them. */
    public static List<FileSlice> slices(HoodieTableMetaClient table, String instant) {
        List<HoodieCompactionOperation> planned =
                CompactionUtils.getCompactionPlan(table, instant).getOperations();
        return Objects.requireNonNullElse(planned, List.<HoodieCompactionOperation>of()).stream()
                .map(CompactionOperation::convertFromAvroRecordInstance)
                .map(operation -> slice(table.getBasePath(), operation))
                .toList();
    }

    private static FileSlice slice(StoragePath table, CompactionOperation operation) {
        StoragePath folder = FSUtils.constructAbsolutePath(table, operation.getPartitionPath());
        return new FileSlice(
                operation.getFileGroupId(),
                operation.getBaseInstantTime(),
                operation
                        .getBaseFile(table.toString(), operation.getPartitionPath())
                        .orElse(null),
                operation.getDeltaFileNames().stream()
                        .map(log -> new HoodieLogFile(new StoragePath(folder, log)))
                        .toList());
    }
}
