package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.shim.Schemas;
import org.jspecify.annotations.Nullable;

/**
 * The table's schema before a write, in which its files are read.
 *
 * @param columns without the meta columns
 * @param history under schema-on-read, the same with column ids, as JSON
 */
public record StoredSchema(Schema columns, @Nullable String history) implements Serializable {
    /** The changes of type on the way to the schema that a write leaves. */
    public List<Promotion> promotionsTo(Schema written) {
        return Promotion.between("", Schemas.sparkRow(columns), Schemas.sparkRow(written))
                .toList();
    }
}
