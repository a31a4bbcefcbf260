package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.commit.FallbackNote;
import org.apache.hudi.dataframe.commit.WriteSummary;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.routing.ShuffleStatsProfiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users' jobs and dashboards depend on. An entry may be added here, but never changed or removed. */
class PublicSurfaceTest {
    @Test
    void optionsAndCommitKeys() throws IOException {
        List<String> keys = new ArrayList<>(DataFrameOptions.KEYS);
        keys.addAll(List.of(
                DataFrameOptions.CERTIFIED, WriteSummary.KEY, ShuffleStatsProfiler.SHUFFLE_BYTES, FallbackNote.KEY));
        assertThat(keys)
                .containsExactly(
                        "hoodie.datasource.write.dataframe.path.enable",
                        "hoodie.datasource.write.dataframe.fallback",
                        "hoodie.datasource.write.dataframe.profiler",
                        "hoodie.datasource.write.dataframe.certified",
                        "hoodie.dataframe.write.summary",
                        "hoodie.dataframe.shuffle.bytes",
                        "hoodie.dataframe.write.fallback");
        assertThat(manual()).contains(keys);
    }

    @Test
    void summaryFieldsAndMetricNames() throws IOException {
        List<String> fields = Arrays.stream(WriteSummary.Figure.values())
                .map(WriteSummary.Figure::key)
                .toList();
        // A metric's name is its field's, in words.
        assertThat(fields)
                .containsExactly(
                        "rowsIn",
                        "rowsInserted",
                        "rowsUpdated",
                        "rowsDeleted",
                        "rowsCopied",
                        "rowsSuperseded",
                        "rowsLate",
                        "rowsSkipped",
                        "filesWritten",
                        "bytesWritten",
                        "filesCreated",
                        "filesMergedByPage",
                        "filesMergedByHudi",
                        "logFiles",
                        "pagesCopied",
                        "pagesRewritten");
        assertThat(manual()).contains(fields);
    }

    @Test
    void theSummarysVersionAndPhasesAndTheColumnsOfResults(@TempDir Path folder) throws IOException {
        TestTable table = new TestTable(folder);
        JsonNode summary = table.write(table.rows("(1,'a',1,'v')")).summary();
        assertThat(summary.required("version").asInt()).isEqualTo(1);
        assertThat(summary.required("phaseMillis").fieldNames())
                .toIterable()
                .containsExactly("plan", "begin", "read", "tag", "route", "write", "commit");

        List<String> columns = List.of(TestSpark.session()
                .sql("SELECT * FROM hudi_writes('" + table.path() + "')")
                .columns());
        assertThat(columns)
                .containsExactly(
                        "instant",
                        "completed_at",
                        "action",
                        "operation",
                        "writer",
                        "reason",
                        "reason_codes",
                        "rows_in",
                        "rows_inserted",
                        "rows_updated",
                        "rows_deleted",
                        "rows_copied",
                        "rows_superseded",
                        "rows_late",
                        "rows_skipped",
                        "files_written",
                        "bytes_written",
                        "files_created",
                        "files_merged_by_page",
                        "files_merged_by_hudi",
                        "log_files",
                        "pages_copied",
                        "pages_rewritten",
                        "hudi_handle_reason",
                        "phase_millis");
        assertThat(AffectedRows.COLUMNS.fieldNames())
                .containsExactly("num_affected_rows", "num_updated_rows", "num_deleted_rows", "num_inserted_rows");
        assertThat(Files.readString(Path.of("../docs/monitoring.md")))
                .contains(columns)
                .contains(AffectedRows.COLUMNS.fieldNames());
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.hudi.dataframe.HoodieDataFrameExtension, scala.Function1",
        "org.apache.hudi.dataframe.DefaultSource, org.apache.spark.sql.sources.CreatableRelationProvider"
    })
    void classesThatSparkLoadsByName(Class<?> type, Class<?> role) throws Exception {
        assertThat(type.getConstructor().newInstance()).isInstanceOf(role);
        assertThat(manual()).contains(type.getName());
    }

    @Test
    void theRehearsalsClass() throws Exception {
        Class<?> command = Class.forName("org.apache.hudi.dataframe.rehearsal.Rehearsal");
        assertThat(command.getMethod("main", String[].class)).matches(main -> Modifier.isStatic(main.getModifiers()));
        assertThat(manual()).contains(command.getName());
    }

    private static String manual() throws IOException {
        return Files.readString(Path.of("../docs/options.md"));
    }
}
