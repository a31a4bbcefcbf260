package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;

/** What Spark's settings hide from its own plans and messages is hidden from ours. */
class RedactionTest {
    private final UserTable table = new UserTable("hoodie.metadata.enable=false");

    @Test
    void planInTheUiHidesMatchingText() throws TimeoutException {
        table.spark().conf().set("spark.sql.redaction.string.regex", "hunter\\d");
        List<String> shown = new CopyOnWriteArrayList<>();
        SparkListener listener = new SparkListener() {
            @Override
            public void onOtherEvent(SparkListenerEvent event) {
                if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate update) {
                    shown.add(update.physicalPlanDescription());
                    labels(update.sparkPlanInfo()).forEach(shown::add);
                }
            }
        };
        SparkContext context = table.spark().sparkContext();
        context.listenerBus().waitUntilEmpty();
        context.addSparkListener(listener);
        try {
            table.writer(rows("(1,'a',1,'v')")
                            .toDataFrame(table.spark())
                            .withColumn("v", functions.expr("concat(v, 'hunter2')")))
                    .save();
            context.listenerBus().waitUntilEmpty();
        } finally {
            context.removeSparkListener(listener);
        }
        assertThat(String.join("\n", shown)).contains("(redacted)").doesNotContain("hunter2");
        table.expect("v", "vhunter2");
    }

    @Test
    void reasonToFallBackHidesAMatchingOption() {
        table.spark().conf().set("spark.sql.redaction.options.regex", "index.class");
        assertThatThrownBy(() -> table.write(rows("(1,'a',1,'v')"), "hoodie.index.class=com.example.Hidden"))
                .hasMessageContainingAll(Fallback.INDEX_CLASS.tag(), "hoodie.index.class=*********(redacted)")
                .hasMessageNotContaining("Hidden");
    }

    @Test
    void explainHidesMatchingTextInOurSection() {
        table.write(rows("(1,'a',1,'v')"))
                .register()
                .spark()
                .conf()
                .set("spark.sql.redaction.string.regex", "hunter\\d");
        String explained = table.spark()
                .sql("explain update " + table.name() + " set v = concat(v, 'hunter2')")
                .first()
                .getString(0);
        assertThat(explained.substring(explained.indexOf("Native:")))
                .contains("(redacted)")
                .doesNotContain("hunter2");
    }

    private static Stream<String> labels(SparkPlanInfo node) {
        return Stream.concat(
                Stream.of(node.simpleString()),
                Scala.list(node.children()).stream().flatMap(RedactionTest::labels));
    }
}
