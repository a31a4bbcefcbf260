package org.apache.hudi.dataframe.rows.keys;

import java.io.IOException;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieKeyGeneratorException;
import org.apache.hudi.keygen.TimestampBasedAvroKeyGenerator;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.jspecify.annotations.Nullable;

/** A partition field read as a point in time and formatted, both by Hudi's own generator. */
record TimestampSegment(String field, TimestampBasedAvroKeyGenerator generator, boolean rowBased)
        implements PathSegment {
    static PathSegment of(String field, KeySettings settings) {
        // The generator insists on a key field, though it is never asked for a key.
        TypedProperties props = TypedProperties.copy(settings.props());
        props.setProperty(KeyGeneratorOptions.RECORDKEY_FIELD_NAME.key(), field);
        props.setProperty(KeyGeneratorOptions.PARTITIONPATH_FIELD_NAME.key(), field);
        try {
            return new TimestampSegment(field, new TimestampBasedAvroKeyGenerator(props), settings.rowBased());
        } catch (IOException e) {
            throw new HoodieKeyGeneratorException(
                    Refusal.BAD_PARTITION_FIELD.message("Cannot format partition field '" + field + "' as a timestamp"),
                    e);
        }
    }

    /** Synchronized because the generator changes its formatter's zone with each value. */
    @Override
    public synchronized String text(@Nullable Object value) {
        Object time = value == null ? generator.getDefaultPartitionVal() : value;
        try {
            return generator.getPartitionPath(time);
        } catch (RuntimeException e) {
            String words = rowBased
                    ? "Failed to properly format partition-path (" + time + ")"
                    : "Unable to parse input partition field: " + time;
            throw new HoodieKeyGeneratorException(
                    Refusal.BAD_PARTITION_FIELD.message(words + " in field '" + field + "'"), e);
        }
    }
}
