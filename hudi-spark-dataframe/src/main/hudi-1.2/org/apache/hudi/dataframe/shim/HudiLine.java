package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.hudi.DefaultSource$;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.config.HoodieStorageConfig;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodiePreWriteValidatorConfig;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.keygen.KeyGenUtils;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The options that came with Hudi 1.2, and the calls that it spells in its own way. */
public final class HudiLine {
    /** How the versions of this line begin. The compiler copies constants, so reading them loads no class. */
    static final String PREFIX = "1.2.";

    public static final Optional<ConfigProperty<String>> SLASHED_DATES =
            Optional.of(KeyGeneratorOptions.SLASH_SEPARATED_DATE_PARTITIONING);
    public static final Optional<ConfigProperty<String>> PRE_WRITE_VALIDATORS =
            Optional.of(HoodiePreWriteValidatorConfig.VALIDATOR_CLASS_NAMES);
    public static final Optional<ConfigProperty<String>> PARQUET_CONFIG_INJECTOR =
            Optional.of(HoodieStorageConfig.HOODIE_PARQUET_CONFIG_INJECTOR_CLASS);

    public static final ConfigProperty<Boolean> IGNORE_FAILURES_AFTER_COMMIT =
            HoodieWriteConfig.CAN_IGNORE_POST_COMMIT_FAILURES;

    /** With these a client returns once it has committed, even if a table service then fails. */
    public static final Map<String, String> RETURN_ONCE_COMMITTED = Map.of(IGNORE_FAILURES_AFTER_COMMIT.key(), "true");

    /** Without these a handle only logs a row that it cannot write. */
    public static final Map<String, String> FAIL_ON_FIRST_ROW = Map.of(HoodieWriteConfig.IGNORE_FAILED.key(), "false");

    private static final Schema ONE_TEXT =
            SchemaBuilder.record("row").fields().requiredString("text").endRecord();

    private HudiLine() {}

    public static boolean slashesDates(HoodieTableConfig table) {
        return table.getSlashSeparatedDatePartitioning();
    }

    /** A partition's name under {@link #SLASHED_DATES}. */
    public static String withSlashes(String name) {
        GenericData.Record row = new GenericData.Record(ONE_TEXT);
        row.put(0, name);
        return KeyGenUtils.getPartitionPath(
                row,
                "text",
                /* hiveStylePartitioning= */ false,
                /* encodePartitionPath= */ false,
                /* slashSeparatedDatePartitioning= */ true,
                /* consistentLogicalTimestampEnabled= */ false);
    }

    public static HoodieTableMetadata metadata(HoodieTable<?, ?, ?, ?> table) {
        return table.getTableMetadata();
    }

    /** With the table's own schema if none is given. */
    public static BaseRelation relation(
            SparkSession spark, HoodieTableMetaClient table, @Nullable StructType schema, Map<String, String> options) {
        return DefaultSource$.MODULE$.createRelation(spark.sqlContext(), table, schema, Scala.map(options));
    }
}
