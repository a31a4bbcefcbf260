package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.hudi.dataframe.mirror.harness.Values;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-pair")
class EveryPairTest {
    @Test
    void oneOptionMakesAWriteReadableAsIcebergAndDelta() {
        TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE);
        table.write(
                Values.rows(table.writer(), Values.PLAIN.add("tags", "array<string>"), 0, 6, 1),
                "hoodie.mirror.formats=iceberg,delta");

        for (String format : List.of("iceberg", "delta")) {
            assertThat(table.read(format).select("id", "p", "tags").collectAsList())
                    .containsExactlyInAnyOrderElementsOf(
                            Values.rows(table.reader(), Values.PLAIN.add("tags", "array<string>"), 0, 6, 1)
                                    .select("id", "p", "tags")
                                    .collectAsList());
        }
        assertThat(table.writer().sparkContext().hadoopConfiguration().get("parquet.avro.write-old-list-structure"))
                .isNull();
    }
}
