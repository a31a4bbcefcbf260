package org.apache.hudi.dataframe.rows.keys;

import org.apache.hudi.common.util.PartitionPathEncodeUtils;
import org.apache.hudi.common.util.StringUtils;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.jspecify.annotations.Nullable;

/** A partition field printed as it is. */
record PlainSegment(String field, boolean hiveStyle, boolean urlEncoded, boolean slashed) implements PathSegment {
    @Override
    public String text(@Nullable Object value) {
        String printed = value == null ? "" : StringUtils.objToString(value);
        // Escaping also turns an empty value into the default partition.
        String name = urlEncoded || printed.isEmpty() ? PartitionPathEncodeUtils.escapePathName(printed) : printed;
        return (hiveStyle ? field + "=" : "") + (slashed ? HudiLine.withSlashes(name) : name);
    }
}
