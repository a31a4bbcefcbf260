package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.exception.HoodieException;

/** Fails the task for the first row that a handle cannot write. Hudi's class for this would log the row's values. */
@SuppressWarnings({"serial", "rawtypes"}) // Lives no longer than its job. Hudi's method has a raw type.
public final class FailingStatus extends WriteStatus {
    /** Hudi calls it by reflection. */
    public FailingStatus(Boolean tracksRows, Double failureFraction, Boolean ofMetadataTable) {
        super(tracksRows, failureFraction, ofMetadataTable);
    }

    @Override
    public void markFailure(HoodieRecord row, Throwable cause, Option<Map<String, String>> metadata) {
        markFailure(row.getRecordKey(), row.getPartitionPath(), cause);
    }

    @Override
    public void markFailure(String key, String partition, Throwable cause) {
        throw new HoodieException("Cannot write a row of partition '" + partition + "'", cause);
    }
}
