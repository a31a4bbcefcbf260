package org.apache.hudi.dataframe.accounting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.api.java.JavaRDD;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
    @ParameterizedTest
    @CsvSource({
        "10, 8, 8, 0, 10 rows came in but 9 are accounted for",
        "10, 9, 8, 0, 9 rows were routed but 8 reached a file",
        "10, 9, 9, 5, the rows that reached a file are not those that were routed"
    })
    void refusesACommitWhoseRowsDoNotAddUp(long input, long routed, long applied, long balance, String problem) {
        Ledger ledger = new Ledger(TestSpark.session().sparkContext(), () -> false);
        Tally<Counts> tally = ledger.open();
        JavaRDD<Long> oneTask = TestSpark.session().range(0, 1, 1, 1).javaRDD();
        Map<Count, Long> reported = Map.of(
                Count.INPUT,
                input,
                Count.SUPERSEDED,
                1L,
                Count.ROUTED,
                routed,
                Count.APPLIED,
                applied,
                Count.ROUTING_BALANCE,
                balance);
        // A task that runs twice with the same result counts once.
        for (int run = 0; run < 2; run++) {
            oneTask.foreach(row -> {
                Counts counts = new Counts();
                reported.forEach(counts::add);
                tally.add(counts);
            });
        }

        assertThat(ledger.get(Count.INPUT)).isEqualTo(input);
        assertThatThrownBy(() -> ledger.requireBalanced("t"))
                .hasMessageContainingAll("to t: " + problem, Refusal.ROWS_UNACCOUNTED.tag());
    }
}
