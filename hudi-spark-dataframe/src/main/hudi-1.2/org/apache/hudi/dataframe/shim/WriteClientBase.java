package org.apache.hudi.dataframe.shim;

import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.config.HoodieWriteConfig;

/** Hudi 1.2's write client, which itself obeys {@link HudiLine#IGNORE_FAILURES_AFTER_COMMIT}. */
@SuppressWarnings({"serial", "unchecked"}) // Never leaves the driver. The inherited createTable has raw types.
public abstract class WriteClientBase<T> extends SparkRDDWriteClient<T> {
    protected WriteClientBase(HoodieEngineContext engine, HoodieWriteConfig config) {
        super(engine, config);
    }
}
