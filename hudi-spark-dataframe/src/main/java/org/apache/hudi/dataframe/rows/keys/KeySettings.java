package org.apache.hudi.dataframe.rows.keys;

import static org.apache.hudi.keygen.constant.KeyGeneratorOptions.HIVE_STYLE_PARTITIONING_ENABLE;
import static org.apache.hudi.keygen.constant.KeyGeneratorOptions.KEYGENERATOR_CONSISTENT_LOGICAL_TIMESTAMP_ENABLED;
import static org.apache.hudi.keygen.constant.KeyGeneratorOptions.URL_ENCODE_PARTITIONING;

import java.io.Serializable;
import java.util.Optional;
import org.apache.hudi.DataSourceWriteOptions;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.keygen.KeyGenUtils;
import org.apache.hudi.keygen.constant.KeyGeneratorType;
import org.apache.hudi.keygen.factory.HoodieSparkKeyGeneratorFactory;
import org.apache.spark.sql.hudi.command.SqlKeyGenerator;

/** Which of Hudi's key generators a write's options select, and how the legacy writer would drive it. */
public final class KeySettings implements Serializable {
    private static final long serialVersionUID = 1L;

    enum Generator {
        SIMPLE,
        COMPLEX,
        TIMESTAMP,
        CUSTOM,
        NON_PARTITIONED,
        GLOBAL_DELETE
    }

    private final TypedProperties props;
    private final String outerClass;
    private final boolean rowBased;

    /** The props are the write's merged options, with the record merger that the user chose. */
    public KeySettings(TypedProperties props) {
        this(props, !deletes(props) && recordType(props) == HoodieRecordType.SPARK);
    }

    private KeySettings(TypedProperties props, boolean rowBased) {
        this.props = TypedProperties.copy(props);
        this.outerClass = HoodieSparkKeyGeneratorFactory.getKeyGeneratorClassName(props);
        this.rowBased = rowBased;
    }

    /** For keys that Hudi prints from Spark's rows, whatever the record merger is. */
    public static KeySettings forSparkRows(TypedProperties props) {
        return new KeySettings(props, true);
    }

    private static boolean deletes(TypedProperties props) {
        return WriteOperationType.DELETE
                .value()
                .equalsIgnoreCase(
                        props.getString(DataSourceWriteOptions.OPERATION().key(), ""));
    }

    private static HoodieRecordType recordType(TypedProperties props) {
        HoodieConfig config = new HoodieConfig(props);
        return HoodieRecordUtils.createRecordMerger(
                        config.getStringOrDefault(HoodieWriteConfig.BASE_PATH, ""),
                        EngineType.SPARK,
                        config.getSplitStrings(HoodieWriteConfig.RECORD_MERGE_IMPL_CLASSES),
                        config.getString(HoodieWriteConfig.RECORD_MERGE_STRATEGY_ID))
                .getRecordType();
    }

    /** What rules out native keys. */
    public Optional<Reason> unsupported() {
        return knownGenerator().isEmpty()
                ? Optional.of(Fallback.KEY_GENERATOR.of(generatorOption()))
                : needsAvroRecords().map(Fallback.AVRO_ONLY_KEYS::of);
    }

    private String generatorOption() {
        String option = viaSql()
                ? SqlKeyGenerator.ORIGINAL_KEYGEN_CLASS_NAME()
                : HoodieWriteConfig.KEYGENERATOR_CLASS_NAME.key();
        return option + "=" + generatorClass();
    }

    /** Legacy is left to say whether these two work: Avro-only classes, and slashes in a Spark row's path. */
    private Optional<String> needsAvroRecords() {
        if (!rowBased) {
            return Optional.empty();
        }
        if (!viaSql() && outerClass.contains("Avro")) {
            return Optional.of(generatorOption());
        }
        boolean plainFields =
                switch (generator()) {
                    case SIMPLE, COMPLEX, CUSTOM -> true;
                    case TIMESTAMP, NON_PARTITIONED, GLOBAL_DELETE -> false;
                };
        return plainFields && slashedDates() && !hiveStyle()
                ? HudiLine.SLASHED_DATES.map(option -> option.key() + "=true")
                : Optional.empty();
    }

    /** The generator that does the work, inside any of SQL's wrappers. */
    Generator generator() {
        return knownGenerator().orElseThrow();
    }

    private Optional<Generator> knownGenerator() {
        if (generatorClass().isEmpty()) {
            return Optional.empty();
        }
        return switch (KeyGeneratorType.fromClassName(generatorClass())) {
            case SIMPLE, SIMPLE_AVRO -> Optional.of(Generator.SIMPLE);
            case COMPLEX, COMPLEX_AVRO -> Optional.of(Generator.COMPLEX);
            case TIMESTAMP, TIMESTAMP_AVRO -> Optional.of(Generator.TIMESTAMP);
            case CUSTOM, CUSTOM_AVRO -> Optional.of(Generator.CUSTOM);
            case NON_PARTITION, NON_PARTITION_AVRO -> Optional.of(Generator.NON_PARTITIONED);
            case GLOBAL_DELETE, GLOBAL_DELETE_AVRO -> Optional.of(Generator.GLOBAL_DELETE);
            default -> Optional.empty();
        };
    }

    private String generatorClass() {
        return viaSql()
                ? props.getString(SqlKeyGenerator.ORIGINAL_KEYGEN_CLASS_NAME(), KeyGeneratorType.COMPLEX.getClassName())
                : outerClass;
    }

    /** Builds Hudi's generator as the legacy writer does, for its complaints about the options. */
    void validate() {
        HoodieSparkKeyGeneratorFactory.createKeyGenerator(outerClass, TypedProperties.copy(props));
        if (viaSql()) {
            TypedProperties inner = TypedProperties.copy(props);
            inner.remove(HoodieWriteConfig.SPARK_SQL_MERGE_INTO_PREPPED_KEY);
            HoodieSparkKeyGeneratorFactory.createKeyGenerator(
                    HoodieSparkKeyGeneratorFactory.convertToSparkKeyGenerator(generatorClass()), inner);
        }
    }

    TypedProperties props() {
        return props;
    }

    /** Legacy reads Spark rows and not Avro records in a bulk insert, and under the Spark merger except to delete. The two differ. */
    boolean rowBased() {
        return rowBased;
    }

    boolean viaSql() {
        return viaMergeInto() || outerClass.equals(KeyGeneratorType.SPARK_SQL.getClassName());
    }

    boolean viaMergeInto() {
        return outerClass.equals(KeyGeneratorType.SPARK_SQL_MERGE_INTO.getClassName());
    }

    boolean generatesKeys() {
        return KeyGenUtils.isAutoGeneratedRecordKeysEnabled(props);
    }

    boolean hiveStyle() {
        return enabled(HIVE_STYLE_PARTITIONING_ENABLE);
    }

    boolean urlEncoded() {
        return enabled(URL_ENCODE_PARTITIONING);
    }

    boolean slashedDates() {
        return HudiLine.SLASHED_DATES.filter(this::enabled).isPresent();
    }

    boolean consistentTimestamps() {
        return enabled(KEYGENERATOR_CONSISTENT_LOGICAL_TIMESTAMP_ENABLED);
    }

    private boolean enabled(ConfigProperty<String> option) {
        return props.getBoolean(option.key(), Boolean.parseBoolean(option.defaultValue()));
    }
}
