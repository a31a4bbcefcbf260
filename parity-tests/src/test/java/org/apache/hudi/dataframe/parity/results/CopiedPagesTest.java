package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.harness.Options.PARTIAL_UPDATES;
import static org.apache.hudi.dataframe.parity.harness.Options.PAYLOAD;
import static org.apache.hudi.dataframe.parity.harness.Options.VERSION_8;
import static org.apache.hudi.dataframe.parity.harness.Options.ordering;
import static org.apache.hudi.dataframe.parity.results.UserTable.LEAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;

/**
 * A column that keeps its values keeps its pages. The stored file has pages so small that no file which was encoded
 * again would have as many.
 */
class CopiedPagesTest {
    private static final String TINY_PAGES = "hoodie.parquet.page.size=1024;hoodie.parquet.dictionary.enabled=false;";
    private static final String TEXT = "sha2(string(id), 256)";

    /** The text column alone has about a page for each hundred rows. */
    private static final int ROWS = 10_000;

    @Variants(
            always = 2,
            value = {
                PARTIAL_UPDATES + "|string(null)",
                PAYLOAD + "debezium.PostgresDebeziumAvroPayload;" + VERSION_8 + "|'__debezium_unavailable_value'",
                PARTIAL_UPDATES + VERSION_8 + "|string(null)",
                PAYLOAD + "debezium.PostgresDebeziumAvroPayload|'__debezium_unavailable_value'",
                PARTIAL_UPDATES + "hoodie.table.cdc.enabled=true|string(null)"
            })
    void anUpdateOfEveryRowLeavesAColumnThatItDoesNotSet(String variant) {
        String[] values = variant.split("\\|", -1);
        UserTable table = new UserTable(LEAN, ordering("_event_lsn"), values[0]);
        write(table, ROWS, TINY_PAGES, "1L _event_lsn", "'c' _change_operation_type", "nullif(" + TEXT + ", '') text");
        long pages = pagesOfText(table);

        write(table, ROWS, "", "2L _event_lsn", "'u' _change_operation_type", values[1] + " text");

        assertThat(table.summary().expectByPages().figure("pagesCopied")).isGreaterThanOrEqualTo(pages);
        assertThat(pagesOfText(table)).isEqualTo(pages);
        assertThat(table.read().where("_event_lsn = 2 and text = " + TEXT).count())
                .isEqualTo(ROWS);
    }

    @Variants({"int|string", "int|long", "decimal(10,2)|decimal(11,3)", "float|double"})
    void aPromotionConvertsItsColumnAlone(String variant) {
        String[] types = variant.split("\\|", -1);
        String columns = "named_struct('n', cast(id as %s), 'text', " + TEXT + ") s";
        UserTable table = new UserTable(LEAN);
        write(table, ROWS, TINY_PAGES, columns.formatted(types[0]));
        long pages = pagesOfText(table);

        write(table, 1, "", columns.formatted(types[1]));

        assertThat(table.summary().expectByPages().figure("pagesCopied")).isGreaterThanOrEqualTo(pages);
        assertThat(pagesOfText(table)).isEqualTo(pages);
        assertThat(table.read()
                        .where("s.n = cast(id as " + types[1] + ") and s.text = " + TEXT)
                        .count())
                .isEqualTo(ROWS);
    }

    private static void write(UserTable table, int rows, String options, String... columns) {
        String[] all =
                Stream.concat(Stream.of("id", "'a' p"), Stream.of(columns)).toArray(String[]::new);
        table.writer(table.spark().range(0, rows, 1, 1).selectExpr(all), options)
                .save();
    }

    private static long pagesOfText(UserTable table) {
        Path file = table.directory()
                .resolve(table.lastCommit().getWriteStats().get(0).getPath());
        try (ParquetFileReader reader = ParquetFileReader.open(
                HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))) {
            ColumnChunkMetaData text = reader.getRowGroups().get(0).getColumns().stream()
                    .filter(column -> column.getPath().toDotString().endsWith("text"))
                    .findFirst()
                    .orElseThrow();
            int pages = reader.readOffsetIndex(text).getPageCount();
            assertThat(pages).as("pages of the text column").isGreaterThan(ROWS / 200);
            return pages;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
