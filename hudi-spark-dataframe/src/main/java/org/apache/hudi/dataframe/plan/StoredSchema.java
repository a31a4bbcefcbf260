package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.List;
import org.apache.hudi.HoodieSchemaConversionUtils;
import org.apache.hudi.common.schema.HoodieSchema;
import org.jspecify.annotations.Nullable;

/**
 * The table's schema before a write, in which its files are read.
 *
 * @param columns without the meta columns
 * @param history under schema-on-read, the same with column ids, as JSON
 */
public record StoredSchema(HoodieSchema columns, @Nullable String history) implements Serializable {
    /** The changes of type on the way to the schema that a write leaves. */
    List<Promotion> promotionsTo(HoodieSchema written) {
        return Promotion.between(
                        "",
                        HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(columns),
                        HoodieSchemaConversionUtils.convertHoodieSchemaToStructType(written))
                .toList();
    }
}
