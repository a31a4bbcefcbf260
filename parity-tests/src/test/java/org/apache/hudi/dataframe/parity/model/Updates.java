package org.apache.hudi.dataframe.parity.model;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes the {@link Update} steps. */
final class Updates {
    private Updates() {}

    static Update make(Dice dice) {
        Schema schema = dice.model().schema();
        Map<String, Assignment> assignments = new LinkedHashMap<>();
        for (String column : List.of(dice.pick(schema.payload()), dice.pick(List.of("s", "ranges", "x", "Note")))) {
            assignments.put(column, new Assignment.Constant(column, dice.value(schema.type(column))));
        }
        if (dice.oneIn(2) && schema.type("n") == Type.INT) {
            assignments.put("n", new Assignment.Increment("n"));
        }
        if (dice.oneIn(2)) {
            assignments.put(Schema.ORDERING, new Assignment.Constant(Schema.ORDERING, dice.orderingValue()));
        }
        Condition where =
                dice.oneIn(5) ? Condition.ALWAYS : dice.condition(dice.model().rows());
        return new Update(varied(dice.aside(), List.copyOf(assignments.values())), where);
    }

    /** Sometimes adds fields of the struct, unless it is assigned already, and sometimes the partition column. */
    static List<Assignment> varied(Dice dice, List<Assignment> given) {
        List<Assignment> assignments = new ArrayList<>(given);
        if (dice.oneIn(2)
                && given.stream().noneMatch(assignment -> assignment.column().matches("s(\\..*)?"))) {
            assignments.add(new Assignment.FromTarget("s.lo", "s.hi"));
            if (dice.oneIn(2)) {
                assignments.add(
                        dice.oneIn(2)
                                ? new Assignment.FromTarget("s.hi", "s.lo")
                                : new Assignment.Constant("s.hi", dice.value(Type.INT)));
            }
        }
        if (dice.oneIn(3)) {
            assignments.add(new Assignment.Constant(Schema.PARTITION, dice.partition()));
        }
        return assignments;
    }
}
