package org.apache.hudi.dataframe.shim;

import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaCache;

/** A schema in the class that Hudi 1.2's methods take, for code that cannot convert it for every row. */
record HudiSchema(HoodieSchema get) {
    /** The very object that Hudi's handles have for this schema. */
    static HudiSchema shared(String json) {
        return new HudiSchema(HoodieSchemaCache.intern(HoodieSchema.parse(json)));
    }
}
