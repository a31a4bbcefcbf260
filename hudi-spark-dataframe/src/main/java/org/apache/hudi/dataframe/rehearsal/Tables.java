package org.apache.hudi.dataframe.rehearsal;

import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.TableNotFoundException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Looks at existing Hudi tables. */
final class Tables {
    private Tables() {}

    /** Hudi cannot open a relative path. */
    static Path locate(SparkSession spark, String path) {
        return HadoopFSUtils.getFs(path, spark.sessionState().newHadoopConf()).makeQualified(new Path(path));
    }

    static HoodieTableMetaClient open(SparkSession spark, String path) {
        try {
            return HoodieTableMetaClient.builder()
                    .setConf(HadoopFSUtils.getStorageConf(spark.sessionState().newHadoopConf()))
                    .setBasePath(locate(spark, path).toString())
                    .build();
        } catch (TableNotFoundException e) {
            throw new IllegalArgumentException("There is no Hudi table at " + path + ".", e);
        }
    }

    /** The columns without Hudi's own; none for a table that has never been written. */
    static StructType schema(SparkSession spark, String path) {
        return Schemas.latest(open(spark, path)).map(Schemas::sparkRow).orElseGet(StructType::new);
    }
}
