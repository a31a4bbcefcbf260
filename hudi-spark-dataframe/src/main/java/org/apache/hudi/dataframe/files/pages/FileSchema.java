package org.apache.hudi.dataframe.files.pages;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.HoodieSparkUtils;
import org.apache.hudi.common.model.HoodieBaseFile;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.util.InternalSchemaCache;
import org.apache.hudi.dataframe.parquet.BaseFile;
import org.apache.hudi.dataframe.parquet.FileSettings;
import org.apache.hudi.dataframe.parquet.Lists;
import org.apache.hudi.dataframe.parquet.MergingWriter;
import org.apache.hudi.dataframe.parquet.SchemaMatch;
import org.apache.hudi.dataframe.plan.PageFormat;
import org.apache.hudi.dataframe.plan.Promotion;
import org.apache.hudi.dataframe.rows.schema.StoredConversions;
import org.apache.hudi.dataframe.shim.AvroTypes;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.internal.schema.InternalSchema;
import org.apache.hudi.internal.schema.utils.SerDeHelper;
import org.apache.hudi.util.Lazy;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.VersionUtils;

/** The schema of a base file and the footer entries that describe it, as Hudi's Avro writer has them. */
public final class FileSchema {
    private static final String SPARK_VERSION = "org.apache.spark.version";
    private static final String SPARK_HYBRID_CALENDAR = "org.apache.spark.legacyDateTime";

    private final PageFormat format;
    /** Made when a file is written, since it loads libdeflate, which planning does without. */
    private final Lazy<FileSettings> settings;

    private final Lazy<MessageType> configured;
    private final Lazy<MessageType> threeLevels;

    public FileSchema(PageFormat format, Configuration hadoop) {
        this.format = format;
        this.settings = Lazy.lazily(() -> format.settings(hadoop));
        this.configured = Lazy.lazily(() -> AvroTypes.parquet(format.schema(), hadoop));
        this.threeLevels = Lazy.lazily(() -> {
            Configuration modern = new Configuration(hadoop);
            modern.setBoolean(AvroWriteSupport.WRITE_OLD_LIST_STRUCTURE, false);
            return AvroTypes.parquet(format.schema(), modern);
        });
    }

    public PageFormat format() {
        return format;
    }

    /** The column that cannot be encoded by pages, if there is one. */
    public Optional<String> obstacle() {
        return types(format.schema())
                .flatMap(type -> Schemas.hudisOwnType(type).stream())
                .map(type -> "a column of type " + type)
                .findFirst()
                .or(() -> MergingWriter.obstacle(parquet(), rowType()));
    }

    FileSettings settings() {
        return settings.get();
    }

    /** The meta columns, and then the data. */
    public StructType rowType() {
        return MetaRow.typeOf(format.dataType());
    }

    MessageType parquet() {
        return format.lists() == PageFormat.Lists.THREE_LEVELS ? threeLevels.get() : configured.get();
    }

    /** The same with lists that can hold nulls, as logs and Spark's own files can. */
    MessageType parquetWithNullElements() {
        return threeLevels.get();
    }

    /** Empty unless the stored values mean the same in the new file. */
    Optional<SchemaMatch> match(BaseFile base) {
        if (hasHybridCalendar(base.metadata()) && hasDates(base.schema())) {
            return Optional.empty();
        }
        // Stored three-level lists may hold null elements, and their pages can be copied as they are.
        MessageType output = Lists.anyHasThreeLevels(base.schema()) ? parquetWithNullElements() : parquet();
        // Hudi fills a new column with its default, where pages can only be filled with nulls.
        return SchemaMatch.of(base.schema(), output, this::typeChange)
                .filter(match -> !match.addsColumns() || types(format.schema()).noneMatch(FileSchema::hasDefaults));
    }

    /** A file may be older than the table's last promotion of the column, and then takes two steps. */
    private Optional<Function<Object, Object>> typeChange(String column, DataType inFile, DataType wanted) {
        DataType inTable = format.promotions().stream()
                .filter(promotion -> promotion.column().equals(column))
                .map(Promotion::from)
                .findAny()
                .orElse(wanted);
        return StoredConversions.asRead(column, inFile, inTable)
                .map(read -> read.andThen(StoredConversions.exact(column, inTable, wanted)));
    }

    /** Under schema-on-read, whether a column of the file has been renamed, or dropped and added again. */
    boolean namesHaveChanged(HoodieBaseFile base, HoodieTableMetaClient table) {
        InternalSchema current =
                SerDeHelper.fromJson(format.schemaHistory()).orElse(InternalSchema.getEmptyInternalSchema());
        if (current.isEmptySchema()) {
            return false;
        }
        InternalSchema stored =
                InternalSchemaCache.getInternalSchemaByVersionId(Long.parseLong(base.getCommitTime()), table);
        return stored.isEmptySchema()
                || stored.getAllColsFullName().stream().anyMatch(name -> {
                    int id = stored.findIdByName(name);
                    int currentId = current.findIdByName(name);
                    return currentId < 0 ? current.getAllIds().contains(id) : currentId != id;
                });
    }

    Map<String, String> footer() {
        Map<String, String> footer = new HashMap<>();
        footer.put("parquet.avro.schema", format.schema().toString());
        footer.put("writer.model.name", "avro");
        // Without this entry Spark cannot tell the calendar of an ancient date, and refuses to read it.
        footer.put(SPARK_VERSION, VersionUtils.shortVersion(HoodieSparkUtils.getSparkVersion()));
        return footer;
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

    /** Whether a field of this record has a default value other than null. */
    public static boolean hasDefaults(Schema type) {
        return type.getType() == Schema.Type.RECORD
                && type.getFields().stream()
                        .map(Schema.Field::defaultVal)
                        .anyMatch(value -> value != null && value != JsonProperties.NULL_VALUE);
    }

    /** The type and all those inside it. */
    private static Stream<Schema> types(Schema type) {
        Stream<Schema> children =
                switch (type.getType()) {
                    case RECORD -> type.getFields().stream().map(Schema.Field::schema);
                    case ARRAY -> Stream.of(type.getElementType());
                    case MAP -> Stream.of(type.getValueType());
                    case UNION -> type.getTypes().stream();
                    default -> Stream.empty();
                };
        return Stream.concat(Stream.of(type), children.flatMap(FileSchema::types));
    }
}
