package org.apache.hudi.dataframe.files.pages;

import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.files.statistics.IndexedColumns;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.table.HoodieTable;

/** The commit that a task's base files go into, with what is worked out once for all of them. */
public record Destination(
        FileSchema schema, String instant, HoodieTable<?, ?, ?, ?> table, IndexedColumns indexed, Purpose purpose) {
    /** A table service gives whole rows, whose meta columns stay as they are but for the file's name. */
    public enum Purpose {
        WRITE,
        /** No key changes its file group, so no index is told. */
        COMPACTION,
        CLUSTERING
    }

    public Destination(PageFormat format, String instant, HoodieTable<?, ?, ?, ?> table, Purpose purpose) {
        this(
                new FileSchema(format, table.getStorage().getConf().unwrapAs(Configuration.class)),
                instant,
                table,
                IndexedColumns.of(table, format.schema()),
                purpose);
    }
}
