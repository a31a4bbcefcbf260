package org.apache.hudi.dataframe.rows.keys;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What one partition field adds to the partition path. */
interface PathSegment extends Serializable {
    String field();

    /** The segment for a value as {@link FieldReader} gives it. */
    String text(@Nullable Object value);
}
