package org.apache.hudi.dataframe.parity.services;

import static org.apache.hudi.dataframe.parity.harness.Batch.rows;
import static org.apache.hudi.dataframe.parity.harness.Options.BUCKET;
import static org.apache.hudi.dataframe.parity.harness.Options.DELETE;
import static org.apache.hudi.dataframe.parity.harness.Options.ORDERED;
import static org.apache.hudi.dataframe.parity.harness.Parity.table;
import static org.apache.hudi.dataframe.parity.services.Services.ON_CALL;
import static org.apache.hudi.dataframe.parity.services.Services.compact;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hudi.dataframe.parity.harness.Variants;

/** A compaction of a table with change capture records its changes as Hudi's does. */
class CompactionCaptureTest {
    @Variants({"DATA_BEFORE_AFTER", "DATA_BEFORE", "OP_KEY_ONLY"})
    void recordsTheChangesThatItFolds(String mode) {
        Map<Boolean, List<String>> captured = new ConcurrentHashMap<>();
        table(ON_CALL, ORDERED, BUCKET, "hoodie.bucket.index.num.buckets=1")
                .with("hoodie.table.cdc.enabled=true;hoodie.table.cdc.supplemental.logging.mode=" + mode)
                .step(each -> {
                    each.write(rows("(1,'a',5,'one'), (2,'a',5,'two'), (3,'a',5,'three'), (4,'a',5,'four')"));
                    each.write(rows("(1,'a',6,'new'), (2,'a',4,'late'), (5,'a',5,'five'), (6,'a',5,'six')"));
                    each.write(rows("(3,'a',6,''), (6,'a',6,'')"), DELETE);
                })
                // Hudi also counts the delete of a row that no base file has held.
                .comparingValuesOnly()
                .step(each -> {
                    compact().run(each);
                    captured.put(each.isReference(), LogFiles.capturedChanges(each));
                })
                .expect("id,v", "1,new", "2,two", "4,four", "5,five")
                .expectFigure("filesMergedByPage", 1);

        assertThat(captured.get(false)).hasSize(3).containsExactlyInAnyOrderElementsOf(captured.get(true));
    }
}
