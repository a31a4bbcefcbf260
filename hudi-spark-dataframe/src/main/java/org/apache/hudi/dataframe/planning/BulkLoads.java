package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.plan.Promotion;
import org.apache.hudi.dataframe.reasons.Handover;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.SchemaEvolution;
import org.apache.hudi.index.HoodieIndex;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Hudi's {@code bulk_insert}: where a native {@code insert} may stand in for it, and where it would harm the table. */
public final class BulkLoads {
    /** Hudi's bulk insert prints other types differently in a key or a path. */
    private static final Set<DataType> PLAIN_KEY_TYPES = Set.of(
            DataTypes.StringType,
            DataTypes.ByteType,
            DataTypes.ShortType,
            DataTypes.IntegerType,
            DataTypes.LongType,
            DataTypes.DateType,
            DataTypes.BooleanType);

    /** Parts of the names of the options that only one of the two operations obeys. */
    private static final List<String> ONE_SIDED_OPTIONS = List.of(
            "bulkinsert",
            "bulk_insert",
            "bulk.insert",
            "row.writer",
            "bucket",
            "insert.d",
            ".on.inserts",
            "payload.delete");

    private BulkLoads() {}

    /** The operation that a statement's settings name, in either of two options. */
    public static Optional<String> namedOperation(Map<String, String> settings) {
        return Stream.of(DataSourceWriteOptions.OPERATION(), DataSourceWriteOptions.SPARK_SQL_INSERT_INTO_OPERATION())
                .flatMap(option -> Stream.ofNullable(settings.get(option.key())))
                .findFirst();
    }

    /** Empty if an insert of these columns leaves the same rows. */
    public static Optional<Reason> differenceFromInsert(
            Map<String, String> settings, StructType columns, List<String> partitionColumns) {
        return settings.entrySet().stream()
                .filter(BulkLoads::isOneSided)
                .map(Object::toString)
                .findFirst()
                .or(() -> Optional.of(HoodieRecord.HOODIE_IS_DELETED_FIELD)
                        .filter(name -> columns.getFieldIndex(name).isDefined())
                        .map(name -> "the column " + name))
                .or(() -> unusualKeyColumn(settings, columns, partitionColumns))
                .map(Handover.STAYS_BULK_INSERT::of);
    }

    private static boolean isOneSided(Map.Entry<String, String> setting) {
        String key = setting.getKey();
        return (key.startsWith("hoodie.") && ONE_SIDED_OPTIONS.stream().anyMatch(key::contains))
                || setting.getValue().equalsIgnoreCase(HoodieIndex.IndexType.BUCKET.name())
                || (key.contains("slash.separated") && Boolean.parseBoolean(setting.getValue()));
    }

    private static Optional<String> unusualKeyColumn(
            Map<String, String> settings, StructType columns, List<String> partitionColumns) {
        Stream<String> named = Stream.of(
                        KeyGeneratorOptions.RECORDKEY_FIELD_NAME,
                        KeyGeneratorOptions.PARTITIONPATH_FIELD_NAME,
                        HoodieTableConfig.RECORDKEY_FIELDS,
                        HoodieTableConfig.PARTITION_FIELDS)
                .flatMap(option ->
                        Arrays.stream(settings.getOrDefault(option.key(), "").split(",", -1)));
        return Stream.concat(named, partitionColumns.stream())
                .map(String::trim)
                .filter(name -> !name.isEmpty())
                .filter(name -> columns.getFieldIndex(name).isEmpty()
                        || !PLAIN_KEY_TYPES.contains(columns.apply(name).dataType()))
                .map(name -> "the key or partition field " + name)
                .findFirst();
    }

    /** A bulk insert gives the table its new types, and converts no stored file. */
    static void requireSameTypes(WriteTarget target) {
        if (target.operation() != WriteOperationType.BULK_INSERT
                || target.table().isEmpty()
                || target.request().mode() == SaveMode.Overwrite) {
            return;
        }
        SchemaEvolution schemas = target.schemas();
        List<Promotion> promotions = schemas.before()
                .map(before -> Promotion.between(before, schemas.evolved()))
                .orElse(List.of());
        target.state().requireSameKeys(promotions);
        target.state().conversion(promotions).ifPresent(promotion -> {
            throw promotion.refusal(
                    "the stored values must be converted, which an insert does and a bulk_insert does not");
        });
    }
}
