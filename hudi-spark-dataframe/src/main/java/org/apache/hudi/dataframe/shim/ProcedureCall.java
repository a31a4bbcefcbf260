package org.apache.hudi.dataframe.shim;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.HoodieCLIUtils;
import org.apache.hudi.client.SparkRDDWriteClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.hudi.command.procedures.BaseProcedure;
import org.apache.spark.sql.hudi.command.procedures.HoodieProcedureUtils;
import org.apache.spark.sql.hudi.command.procedures.ProcedureArgs;

/** A {@code CALL} of one of Hudi's procedures, with its arguments. */
public record ProcedureCall(BaseProcedure procedure, ProcedureArgs arguments) {
    /** What the arguments ask of a table service, and for which of its pending instants. */
    public record Selection(boolean schedules, boolean executes, List<String> instants) {}

    /** As Hudi reads it, or empty if the call or the procedure lacks it. */
    public Optional<Object> argument(String name) {
        return Arrays.stream(procedure.parameters())
                .filter(parameter -> parameter.name().equals(name))
                .map(parameter -> procedure.getArgValueOrDefault(arguments, parameter))
                .filter(scala.Option::isDefined)
                .findAny()
                .map(scala.Option::get);
    }

    public Optional<String> text(String name) {
        return argument(name).map(Object::toString);
    }

    public String tablePath() {
        return procedure.getBasePath(option(argument("table")), option(argument("path")));
    }

    /** The table in the catalog, if the call names one. */
    public Optional<TableIdentifier> table() {
        return text("table")
                .map(HoodieCLIUtils::getTableIdentifier)
                .map(name -> new TableIdentifier(name._1(), name._2()));
    }

    public Map<String, String> options() {
        return text("options")
                .map(HoodieCLIUtils::extractOptions)
                .map(Scala::javaMap)
                .orElseGet(HashMap::new);
    }

    /** Refuses, in Hudi's words, arguments that do not go together. */
    public Selection select(List<String> pending, Optional<String> named, Optional<String> operation) {
        procedure.checkArgs(procedure.parameters(), arguments);
        var chosen = HoodieProcedureUtils.filterPendingInstantsAndGetOperation(
                Scala.seq(pending), option(named), option(operation), option(argument("limit")));
        return new Selection(chosen._2().isSchedule(), chosen._2().isExecute(), Scala.list(chosen._1()));
    }

    public List<Row> run() {
        return Scala.list(procedure.call(arguments));
    }

    /** What Hudi's procedure would give its client: the table's and the session's settings, under these options. */
    public HoodieWriteConfig config(SparkSession spark, Map<String, String> options) {
        try (SparkRDDWriteClient<?> client =
                HoodieCLIUtils.createHoodieWriteClient(spark, tablePath(), Scala.map(options), option(text("table")))) {
            return client.getConfig();
        }
    }

    private static <T> scala.Option<T> option(Optional<T> value) {
        return scala.Option.apply(value.orElse(null));
    }
}
