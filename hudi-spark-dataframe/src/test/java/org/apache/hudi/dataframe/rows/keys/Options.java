package org.apache.hudi.dataframe.rows.keys;

import org.apache.hudi.common.config.TypedProperties;

/** The options that shape keys, spelled as a user does. */
final class Options {
    static final String KEY = "hoodie.datasource.write.recordkey.field";
    static final String PARTITION = "hoodie.datasource.write.partitionpath.field";
    static final String GENERATOR = "hoodie.datasource.write.keygenerator.class";
    static final String GENERATOR_TYPE = "hoodie.datasource.write.keygenerator.type";
    static final String HIVE = "hoodie.datasource.write.hive_style_partitioning";
    static final String ENCODE = "hoodie.datasource.write.partitionpath.urlencode";
    static final String SLASH = "hoodie.datasource.write.slash.separated.date.partitioning";
    static final String CONSISTENT = "hoodie.datasource.write.keygenerator.consistent.logical.timestamp.enabled";
    static final String TIME = "hoodie.keygen.timebased.";
    static final String MERGER = "hoodie.write.record.merge.custom.implementation.classes";
    static final String SPARK_MERGER = "org.apache.hudi.DefaultSparkRecordMerger";
    static final String SQL_GENERATOR = "org.apache.spark.sql.hudi.command.SqlKeyGenerator";
    static final String MERGE_INTO_GENERATOR = "org.apache.spark.sql.hudi.command.MergeIntoKeyGenerator";
    static final String SQL_ORIGIN = "hoodie.sql.origin.keygen.class";

    private Options() {}

    static TypedProperties props(String... keysAndValues) {
        TypedProperties props = new TypedProperties();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            props.setProperty(keysAndValues[i], keysAndValues[i + 1]);
        }
        return props;
    }
}
