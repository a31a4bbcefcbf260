package org.apache.hudi.dataframe.shim;

import java.util.function.Supplier;
import org.apache.avro.Schema;
import org.apache.hudi.avro.model.HoodieClusteringPlan;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.clustering.run.strategy.SparkSortAndSizeExecutionStrategy;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.table.BulkInsertPartitioner;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** Hudi 1.2's default way to run a clustering, in the terms of Avro's schemas. */
@SuppressWarnings({"serial", "rawtypes"}) // Lives no longer than its jobs. Hudi passes a raw table.
public abstract class ClusteringStrategyBase<T> extends SparkSortAndSizeExecutionStrategy<T> {
    protected ClusteringStrategyBase(HoodieTable table, HoodieEngineContext engine, HoodieWriteConfig config) {
        super(table, engine, config);
    }

    /** The last runs it as Hudi would. */
    protected abstract HoodieWriteMetadata<HoodieData<WriteStatus>> cluster(
            HoodieClusteringPlan plan,
            Schema schema,
            String instant,
            Supplier<HoodieWriteMetadata<HoodieData<WriteStatus>>> byHudi);

    @Override
    public final HoodieWriteMetadata<HoodieData<WriteStatus>> performClustering(
            HoodieClusteringPlan plan, HoodieSchema schema, String instant) {
        return cluster(plan, Schemas.avro(schema), instant, () -> super.performClustering(plan, schema, instant));
    }

    protected final BulkInsertPartitioner<Dataset<Row>> sorter(HoodieClusteringPlan plan, Schema schema) {
        return getRowPartitioner(plan.getStrategy().getStrategyParams(), Schemas.hudi(schema));
    }
}
