package org.apache.hudi.dataframe.commit;

import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.shim.WriteClientBase;
import org.apache.spark.SparkContext;

/** Hudi's write client, whose compactions and clusterings write their files by pages. */
@SuppressWarnings({"serial", "unchecked"}) // Never leaves the driver. The inherited createTable has raw types.
public class ServiceClient<T> extends WriteClientBase<T> {
    public ServiceClient(SparkContext spark, HoodieWriteConfig config) {
        super(new DriverEngine(spark), config);
        // The inherited one holds nothing yet, and closing it would take the timeline server out of the config.
        this.tableServiceClient = new ServiceCommits<T>((DriverEngine) context, config, getTimelineServer());
    }

    final DriverEngine engine() {
        return (DriverEngine) context;
    }
}
