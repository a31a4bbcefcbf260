package org.apache.hudi.dataframe.shim;

import java.util.Map;
import java.util.Optional;
import org.apache.hudi.DefaultSource$;
import org.apache.hudi.common.config.ConfigProperty;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.metadata.HoodieTableMetadata;
import org.apache.hudi.table.HoodieTable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The options that Hudi 1.1 lacks, and the calls that it spells in its own way. */
public final class HudiLine {
    /** How the versions of this line begin. The compiler copies constants, so reading them loads no class. */
    static final String PREFIX = "1.1.";

    public static final Optional<ConfigProperty<String>> SLASHED_DATES = Optional.empty();
    public static final Optional<ConfigProperty<String>> PRE_WRITE_VALIDATORS = Optional.empty();
    public static final Optional<ConfigProperty<String>> PARQUET_CONFIG_INJECTOR = Optional.empty();

    /** Hudi 1.2's option, which here only {@link WriteClientBase} obeys. */
    public static final ConfigProperty<Boolean> IGNORE_FAILURES_AFTER_COMMIT =
            ConfigProperty.key("hoodie.write.can.ignore.post.commit.failures").defaultValue(false);

    /** With these a client returns once it has committed, even if a table service then fails. Hudi's own still throws for a clean. */
    public static final Map<String, String> RETURN_ONCE_COMMITTED = Map.of(
            IGNORE_FAILURES_AFTER_COMMIT.key(),
            "true",
            HoodieWriteConfig.FAIL_ON_INLINE_TABLE_SERVICE_EXCEPTION.key(),
            "false");

    /** Without these a handle only logs a row that it cannot write, and a log's commit goes through without the row. */
    public static final Map<String, String> FAIL_ON_FIRST_ROW =
            Map.of(HoodieWriteConfig.WRITE_STATUS_CLASS_NAME.key(), FailingStatus.class.getName());

    private HudiLine() {}

    public static boolean slashesDates(HoodieTableConfig table) {
        return false;
    }

    public static String withSlashes(String name) {
        return name;
    }

    public static HoodieTableMetadata metadata(HoodieTable<?, ?, ?, ?> table) {
        return table.getMetadataTable();
    }

    /** With the table's own schema if none is given. */
    public static BaseRelation relation(
            SparkSession spark, HoodieTableMetaClient table, @Nullable StructType schema, Map<String, String> options) {
        return DefaultSource$.MODULE$.createRelation(
                spark.sqlContext(), table, schema, Scala.seqOf(), Scala.map(options));
    }
}
