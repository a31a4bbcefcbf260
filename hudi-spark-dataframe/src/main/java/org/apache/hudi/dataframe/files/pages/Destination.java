package org.apache.hudi.dataframe.files.pages;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.table.HoodieTable;

/** The commit that a task's base files go into. */
public record Destination(PageFormat format, String instant, HoodieTable<?, ?, ?, ?> table) {
    FileSchema schema() {
        return new FileSchema(format, table.getStorage().getConf().unwrapAs(Configuration.class));
    }
}
