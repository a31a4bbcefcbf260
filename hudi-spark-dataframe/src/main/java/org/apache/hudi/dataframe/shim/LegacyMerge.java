package org.apache.hudi.dataframe.shim;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.HoodieCatalogTable;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;
import scala.Tuple2;
import scala.collection.Seq;

/** The options and checks of Hudi's {@code MERGE INTO} command, most of which it keeps private. */
public final class LegacyMerge {
    /** A column of the target, and the source's value for it. */
    public record Pair(Attribute column, Expression value) {}

    private final MergeIntoHoodieTableCommand command;

    public LegacyMerge(MergeIntoHoodieTableCommand command, SparkSession spark) {
        this.command = command;
        BoundCall.MERGE_INTO_SESSION.on(command, spark);
    }

    /** The legacy write's options. Refuses the statements that Hudi refuses, in its words. */
    public Map<String, String> validatedOptions(HoodieCatalogTable table) {
        scala.collection.immutable.Map<String, String> options = BoundCall.MERGE_INTO_OPTIONS.on(command, table);
        command.validate(options);
        return Scala.javaMap(options);
    }

    /** The key and partition columns that the {@code ON} condition names. */
    public List<Pair> matchedColumns() {
        return pairs(BoundCall.MERGE_INTO_KEYS);
    }

    public List<Pair> orderingColumns() {
        return pairs(BoundCall.MERGE_INTO_ORDERING);
    }

    private List<Pair> pairs(BoundCall call) {
        Seq<Tuple2<Attribute, Expression>> pairs = call.on(command);
        return Scala.list(pairs).stream()
                .map(pair -> new Pair(pair._1(), pair._2()))
                .toList();
    }
}
