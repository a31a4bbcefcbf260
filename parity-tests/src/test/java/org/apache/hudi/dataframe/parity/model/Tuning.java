package org.apache.hudi.dataframe.parity.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.execution.bulkinsert.BulkInsertSortMode;

/**
 * Options of one native step that change how it is written, and must change no row.
 *
 * @param bulkSort the sort mode of a bulk insert. With one, SQL's {@code INSERT} is a bulk insert too.
 * @param inline the service that the step sets off
 */
record Tuning(Optional<BulkInsertSortMode> bulkSort, Optional<Service.Kind> inline) {
    static final Tuning NONE = new Tuning(Optional.empty(), Optional.empty());

    static Tuning of(Step step, Dice dice) {
        boolean sorts = step.isBulkInsert() ? !dice.oneIn(6) : step instanceof Insert && dice.oneIn(2);
        Service.Kind service = dice.oneIn(2) ? Service.Kind.COMPACTION : Service.Kind.clustering(dice);
        boolean setsOff =
                !(step instanceof Service) && service.suits(dice.model().settings()) && dice.oneIn(6);
        return new Tuning(
                sorts ? Optional.of(dice.pick(List.of(BulkInsertSortMode.values()))) : Optional.empty(),
                setsOff ? Optional.of(service) : Optional.empty());
    }

    Map<String, String> options() {
        return Options.apply(
                new HashMap<>(),
                bulkSort.map(mode -> "hoodie.spark.sql.insert.into.operation=bulk_insert;hoodie.bulkinsert.sort.mode="
                                + mode)
                        .orElse(""),
                inline.map(Service.Kind::inline).orElse(""));
    }

    @Override
    public String toString() {
        return bulkSort.map(mode -> ", in bulk by " + mode).orElse("")
                + inline.map(kind -> ", then inline " + kind).orElse("");
    }
}
