package org.apache.hudi.dataframe.planning;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.plan.Promotion;

/** All that a plan takes from its table besides the schema, and what that means for a column that changes its type. */
record TableState(HoodieTableConfig config, boolean hasCommits) {
    static TableState of(HoodieTableMetaClient table) {
        return new TableState(
                table.getTableConfig(),
                !table.getCommitsTimeline().filterCompletedInstants().empty());
    }

    boolean isLike(TableState other) {
        return hasCommits == other.hasCommits && config.getProps().equals(other.config.getProps());
    }

    boolean mergeOnRead() {
        return config.getTableType() == HoodieTableType.MERGE_ON_READ;
    }

    void requireSameKeys(List<Promotion> promotions) {
        for (Promotion promotion : promotions) {
            boolean identifies = Stream.of(config.getRecordKeyFields(), config.getPartitionFields())
                    .flatMap(fields -> Arrays.stream(fields.orElse(new String[0])))
                    .anyMatch(promotion.column()::equals);
            if (identifies && !promotion.keepsText()) {
                throw promotion.refusal("new rows would no longer get the keys or partition paths of the stored ones");
            }
        }
    }

    /** The first promotion for which every stored file must be converted. */
    Optional<Promotion> conversion(List<Promotion> promotions) {
        // A logged delete holds its ordering value in the old type, which Hudi cannot compare with the new one.
        return promotions.stream()
                .filter(promotion -> hasCommits())
                .filter(promotion -> !promotion.keepsFilesValid()
                        || (mergeOnRead() && config.getOrderingFields().contains(promotion.column())))
                .findFirst();
    }
}
