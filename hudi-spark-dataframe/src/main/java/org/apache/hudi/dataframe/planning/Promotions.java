package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.plan.Promotion;

/** What a write must do about the stored columns to which it gives another type. */
final class Promotions {
    private Promotions() {}

    static void requireSameKeys(List<Promotion> promotions, HoodieTableConfig table) {
        for (Promotion promotion : promotions) {
            boolean identifies = Stream.of(table.getRecordKeyFields(), table.getPartitionFields())
                    .flatMap(fields -> Arrays.stream(fields.orElse(new String[0])))
                    .anyMatch(promotion.column()::equals);
            if (identifies && !promotion.keepsText()) {
                throw promotion.refusal("new rows would no longer get the keys or partition paths of the stored ones");
            }
        }
    }

    /** The first promotion for which every stored file must be converted. */
    static Optional<Promotion> conversion(List<Promotion> promotions, TableState table) {
        // A logged delete holds its ordering value in the old type, which Hudi cannot compare with the new one.
        return promotions.stream()
                .filter(promotion -> table.hasCommits())
                .filter(promotion -> !promotion.keepsFilesValid()
                        || (table.mergeOnRead()
                                && table.config().getOrderingFields().contains(promotion.column())))
                .findFirst();
    }
}
