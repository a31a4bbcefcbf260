package org.apache.hudi.dataframe.shim;

import java.util.Map;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** The options of Hudi's {@code MERGE INTO} command, which it keeps private. */
public final class LegacyMerge {
    private LegacyMerge() {}

    public static Map<String, String> options(MergeIntoHoodieTableCommand command, HoodieCatalogTable table) {
        BoundCall.MERGE_INTO_SESSION.on(command, table.spark());
        scala.collection.immutable.Map<String, String> options = BoundCall.MERGE_INTO_OPTIONS.on(command, table);
        return Scala.javaMap(options);
    }

    /** Refuses the statements that the legacy writer would, in its words. */
    public static void validate(MergeIntoHoodieTableCommand command, HoodieCatalogTable table) {
        command.validate(Scala.map(options(command, table)));
    }
}
