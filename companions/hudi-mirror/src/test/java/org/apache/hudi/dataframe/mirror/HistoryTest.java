package org.apache.hudi.dataframe.mirror;

import java.util.EnumSet;
import java.util.List;
import org.apache.hudi.dataframe.mirror.harness.History;
import org.apache.hudi.dataframe.mirror.harness.History.Step;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("wide")
class HistoryTest {

    @Test
    void mirrorsFollowEveryKindOfStepUnderHudisDefaults() {
        history(1, "").run(EnumSet.allOf(Step.class));
    }

    @Test
    void mirrorsFollowEveryKindOfStepOnMergeOnRead() {
        history(2, TestTable.MERGE_ON_READ + ";hoodie.mirror.read.optimized=true;" + TestTable.QUICK)
                .run(EnumSet.allOf(Step.class));
    }

    @Test
    void mirrorsFollowEveryKindOfStepAtTableVersionSix() {
        // Hudi's rollback_to_instant looks for the timeline of version 8.
        history(3, "hoodie.write.table.version=6;" + TestTable.QUICK)
                .run(EnumSet.complementOf(EnumSet.of(Step.ROLLBACK)));
    }

    @Test
    void mirrorsFollowATableWithChangeCapture() {
        history(4, "hoodie.table.cdc.enabled=true;" + TestTable.QUICK)
                .run(List.of(Step.UPSERT, Step.DELETE, Step.SQL_UPDATE, Step.SQL_MERGE, Step.CLEAN));
    }

    /** {@code -Dmirror.seed=N} gives other histories. */
    private static History history(int number, String settings) {
        return new History(Long.getLong("mirror.seed", 0) * 1000 + number, settings);
    }
}
