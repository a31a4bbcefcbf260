package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Copies Spark's description of a table, whose fields change between releases. */
public final class CatalogTables {
    private CatalogTables() {}

    /** The table that a {@code CREATE TABLE AS SELECT} describes, without the properties that Hudi does not keep. */
    public static CatalogTable created(CatalogTable table, StructType schema, String currentDatabase) {
        TableIdentifier name = table.identifier();
        CatalogStorageFormat storage = table.storage();
        return CaseClasses.copy(
                table,
                Map.of(
                        "identifier",
                        name.database().isDefined()
                                ? name
                                : new TableIdentifier(name.table(), Option.apply(currentDatabase), name.catalog()),
                        "storage",
                        CaseClasses.copy(storage, Map.of("properties", kept(storage.properties()))),
                        "schema",
                        schema,
                        "properties",
                        kept(table.properties())));
    }

    private static scala.collection.immutable.Map<String, String> kept(
            scala.collection.immutable.Map<String, String> properties) {
        Map<String, String> kept = Scala.javaMap(properties);
        Scala.list(HoodieCatalogTable.needFilterProps()).forEach(kept::remove);
        return Scala.map(kept);
    }
}
