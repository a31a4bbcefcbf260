package org.apache.hudi.dataframe.routing;

import java.util.Properties;
import org.apache.hudi.avro.HoodieAvroWriteSupport;
import org.apache.hudi.common.bloom.BloomFilter;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.util.Option;
import org.apache.parquet.schema.MessageType;

/** A user's class, which Hudi loads by name. */
public final class OwnWriteSupport<T> extends HoodieAvroWriteSupport<T> {
    public OwnWriteSupport(MessageType type, HoodieSchema schema, Option<BloomFilter> filter, Properties properties) {
        super(type, schema, filter, properties);
    }
}
