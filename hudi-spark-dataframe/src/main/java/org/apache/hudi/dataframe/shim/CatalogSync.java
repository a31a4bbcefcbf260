package org.apache.hudi.dataframe.shim;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.HoodieWriterUtils;
import org.apache.hudi.common.config.HoodieConfig;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** The sync to Hive and other catalogs that ends Hudi's write, which it keeps private. */
public final class CatalogSync {
    private CatalogSync() {}

    /** Does nothing unless the parameters switch a sync on. */
    public static void run(SparkSession spark, Map<String, String> parameters, String path, StructType columns) {
        try {
            Method sync = HoodieSparkSqlWriterInternal.class.getDeclaredMethod(
                    "metaSync", SparkSession.class, HoodieConfig.class, Path.class, StructType.class);
            sync.setAccessible(true);
            HoodieConfig config = HoodieWriterUtils.convertMapToHoodieConfig(Scala.map(parameters));
            sync.invoke(new HoodieSparkSqlWriterInternal(), spark, config, new Path(path), columns);
        } catch (InvocationTargetException e) {
            throw Scala.<RuntimeException>rethrow(e.getTargetException());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Hudi's writer does not sync catalogs as expected", e);
        }
    }
}
