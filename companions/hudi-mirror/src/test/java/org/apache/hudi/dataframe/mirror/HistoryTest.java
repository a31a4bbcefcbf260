package org.apache.hudi.dataframe.mirror;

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
        takeEveryStep(1, "");
    }

    @Test
    void mirrorsFollowEveryKindOfStepOnMergeOnRead() {
        takeEveryStep(2, TestTable.MERGE_ON_READ + ";hoodie.mirror.read.optimized=true;" + TestTable.QUICK);
    }

    @Test
    void mirrorsFollowEveryKindOfStepAtTableVersionSix() {
        takeEveryStep(3, "hoodie.write.table.version=6;" + TestTable.QUICK);
    }

    /** {@code -Dmirror.seed=N} gives other histories. */
    private static void takeEveryStep(int number, String settings) {
        new History(Long.getLong("mirror.seed", 0) * 1000 + number, settings).run(List.of(Step.values()));
    }
}
