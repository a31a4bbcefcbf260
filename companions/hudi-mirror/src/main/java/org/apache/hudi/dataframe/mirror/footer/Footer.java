package org.apache.hudi.dataframe.mirror.footer;

import java.util.List;

/**
 * What a mirror needs to know of one base file.
 *
 * @param path relative to the table's folder
 */
public record Footer(
        String path, long bytes, long modifiedMillis, long rows, List<Flaw> flaws, List<ColumnRange> ranges) {}
