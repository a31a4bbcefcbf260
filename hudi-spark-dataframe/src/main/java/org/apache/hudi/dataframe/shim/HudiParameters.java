package org.apache.hudi.dataframe.shim;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import org.apache.hudi.HoodieSparkSqlWriterInternal;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.exception.HoodieException;
import org.apache.spark.sql.SaveMode;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Hudi's merge of a write's options with the table's config and its defaults, which it keeps private. */
public final class HudiParameters {
    private HudiParameters() {}

    /** The table is null for a new table and for {@code SaveMode.Overwrite} */
    @SuppressWarnings("unchecked")
    public static Map<String, String> merge(
            Map<String, String> options, @Nullable HoodieTableConfig table, SaveMode mode, boolean streaming) {
        try {
            Method merge = HoodieSparkSqlWriterInternal.class.getDeclaredMethod(
                    "mergeParamsAndGetHoodieConfig",
                    scala.collection.immutable.Map.class,
                    HoodieTableConfig.class,
                    SaveMode.class,
                    boolean.class);
            merge.setAccessible(true);
            Object merged =
                    merge.invoke(new HoodieSparkSqlWriterInternal(), Scala.map(options), table, mode, streaming);
            return Scala.javaMap(((Tuple2<scala.collection.Map<String, String>, ?>) merged)._1());
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof RuntimeException refusal) {
                throw refusal;
            }
            throw new HoodieException("Cannot resolve the write's options", e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Hudi's writer does not merge its options as expected", e);
        }
    }
}
