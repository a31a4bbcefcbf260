package org.apache.hudi.dataframe.shim;

import org.apache.avro.Schema;
import org.apache.hudi.avro.AvroSchemaCache;

/** A schema in the class that Hudi 1.1's methods take, for code that cannot convert it for every row. */
record HudiSchema(Schema get) {
    /** The very object that Hudi's handles have for this schema. */
    static HudiSchema shared(String json) {
        return new HudiSchema(AvroSchemaCache.intern(Schemas.parse(json)));
    }
}
