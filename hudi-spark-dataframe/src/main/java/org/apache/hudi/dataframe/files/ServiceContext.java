package org.apache.hudi.dataframe.files;

import java.io.Serializable;
import org.apache.hudi.dataframe.files.pages.Destination;
import org.apache.hudi.dataframe.plan.ServicePlan;
import org.apache.hudi.dataframe.shim.HudiReaders;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.dataframe.table.SliceReader;
import org.apache.hudi.table.HoodieTable;

/** What all tasks of a compaction or a clustering share. */
public record ServiceContext(
        Destination.Purpose purpose, SliceReader slices, HoodieTable<?, ?, ?, ?> table, String instant)
        implements Serializable {
    private static final long serialVersionUID = 1L;

    static {
        // On an executor this runs before the fields are read.
        Schemas.registerTypes();
    }

    /** Logs of commits after the last are not read. */
    public static ServiceContext of(
            Destination.Purpose purpose,
            ServicePlan plan,
            HoodieTable<?, ?, ?, ?> table,
            String instant,
            String lastCommit) {
        HudiReaders hudi = new HudiReaders(table.getMetaClient(), plan.format().schemaHistory());
        return new ServiceContext(
                purpose, new SliceReader(plan.format(), plan.schema(), plan.rules(), hudi, lastCommit), table, instant);
    }

    Destination destination() {
        return new Destination(slices.format(), instant, table, purpose);
    }
}
