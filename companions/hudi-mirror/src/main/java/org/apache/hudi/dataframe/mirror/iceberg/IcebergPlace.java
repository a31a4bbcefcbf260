package org.apache.hudi.dataframe.mirror.iceberg;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Where the Iceberg mirror is.
 *
 * @param location its folder, if not the Hudi table's or the one that the catalog chooses
 * @param catalog Iceberg's own properties and {@code name}, or empty for a table that is found by its folder
 * @param table its name in the catalog, if not the Hudi table's
 * @param warehouses those of the session's Hadoop catalogs, which drop a table by deleting its folder
 */
public record IcebergPlace(
        Optional<String> location, Map<String, String> catalog, Optional<String> table, List<String> warehouses) {
    /** Without the catalog's properties, which may hold secrets. */
    @Override
    public String toString() {
        return table.or(() -> location).orElse("the default place");
    }
}
