package org.apache.hudi.dataframe.files.pages;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.HoodieSparkUtils;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.schema.HoodieSchemaField;
import org.apache.hudi.common.schema.HoodieSchemaType;
import org.apache.hudi.common.schema.HoodieSchemaUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.Lists;
import org.apache.hudi.dataframe.parquet.SchemaMatch;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.avro.HoodieAvroParquetSchemaConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.util.VersionUtils;

/** The schema of a base file and the footer entries that describe it, as Hudi's Avro writer has them. */
final class FileSchema {
    private static final String SPARK_VERSION = "org.apache.spark.version";
    private static final String SPARK_HYBRID_CALENDAR = "org.apache.spark.legacyDateTime";

    private final HoodieSchema schema;
    private final Configuration hadoopConf;

    FileSchema(HoodieWriteConfig config, Configuration hadoopConf) {
        this.schema = HoodieSchemaUtils.addMetadataFields(HoodieSchema.parse(config.getWriteSchema()), false);
        boolean sparkRecords = config.getRecordMerger().getRecordType() == HoodieRecord.HoodieRecordType.SPARK;
        // With Spark's record merger the legacy writer is Spark's too, whose lists can hold nulls.
        boolean threeLevels =
                sparkRecords || !config.getProps().getBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, true);
        this.hadoopConf = threeLevels ? withThreeLevelLists(hadoopConf) : hadoopConf;
    }

    private static Configuration withThreeLevelLists(Configuration hadoopConf) {
        Configuration conf = new Configuration(hadoopConf);
        conf.setBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, false);
        return conf;
    }

    MessageType parquet() {
        return HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(hadoopConf)
                .convert(schema);
    }

    /** The same with lists that can hold nulls, as logs and Spark's own files can. */
    MessageType parquetWithNullElements() {
        return HoodieAvroParquetSchemaConverter.getAvroSchemaConverter(withThreeLevelLists(hadoopConf))
                .convert(schema);
    }

    /** Empty unless the stored values mean the same in the new file. */
    Optional<SchemaMatch> match(BaseFile base) {
        if (hasHybridCalendar(base.metadata()) && hasDates(base.schema())) {
            return Optional.empty();
        }
        // Stored three-level lists may hold null elements, and their pages can be copied as they are.
        MessageType output = Lists.anyHasThreeLevels(base.schema()) ? parquetWithNullElements() : parquet();
        // Hudi fills a new column with its default, where pages can only be filled with nulls.
        return SchemaMatch.of(base.schema(), output)
                .filter(match -> !match.addsColumns() || !contains(schema, FileSchema::hasDefaults));
    }

    Map<String, String> footer() {
        Map<String, String> footer = new HashMap<>();
        footer.put("parquet.avro.schema", schema.toAvroSchema().toString());
        footer.put("writer.model.name", "avro");
        // Without this entry Spark cannot tell the calendar of an ancient date, and refuses to read it.
        footer.put(SPARK_VERSION, VersionUtils.shortVersion(HoodieSparkUtils.getSparkVersion()));
        return footer;
    }

    boolean has(HoodieSchemaType type) {
        return contains(schema, nested -> nested.getType() == type);
    }

    private static boolean hasHybridCalendar(Map<String, String> footer) {
        return footer.containsKey(SPARK_HYBRID_CALENDAR)
                || footer.getOrDefault(SPARK_VERSION, "").matches("[12]\\..*");
    }

    private static boolean hasDates(MessageType stored) {
        return stored.getColumns().stream()
                .map(column -> column.getPrimitiveType().getLogicalTypeAnnotation())
                .anyMatch(type ->
                        type instanceof DateLogicalTypeAnnotation || type instanceof TimestampLogicalTypeAnnotation);
    }

    private static boolean hasDefaults(HoodieSchema type) {
        return type.getType() == HoodieSchemaType.RECORD
                && type.getFields().stream()
                        .map(field -> field.getAvroField().defaultVal())
                        .anyMatch(value -> value != null && value != JsonProperties.NULL_VALUE);
    }

    private static boolean contains(HoodieSchema type, Predicate<HoodieSchema> test) {
        Stream<HoodieSchema> children =
                switch (type.getType()) {
                    case RECORD -> type.getFields().stream().map(HoodieSchemaField::schema);
                    case ARRAY -> Stream.of(type.getElementType());
                    case MAP -> Stream.of(type.getValueType());
                    case UNION -> type.getTypes().stream();
                    default -> Stream.empty();
                };
        return test.test(type) || children.anyMatch(child -> contains(child, test));
    }
}
