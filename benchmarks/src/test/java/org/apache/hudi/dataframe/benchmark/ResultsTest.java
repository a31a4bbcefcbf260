package org.apache.hudi.dataframe.benchmark;

import static org.apache.hudi.dataframe.benchmark.Engine.DELTA;
import static org.apache.hudi.dataframe.benchmark.Engine.ICEBERG;
import static org.apache.hudi.dataframe.benchmark.Engine.LEGACY;
import static org.apache.hudi.dataframe.benchmark.Engine.LEGACY_BYTE_COPY;
import static org.apache.hudi.dataframe.benchmark.Engine.NATIVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResultsTest {
    private static final Result SPREAD = result(
            "spread", Map.of(NATIVE, rounds(9, 2, 4), LEGACY, rounds(10, 14), DELTA, rounds(8), ICEBERG, rounds(6)));

    @Test
    void reportsMediansRangesAndRatios() {
        assertThat(Report.markdown(results(SPREAD)))
                .contains("| spread | 1,000 | 4.0 | 12.0 | 8.0 | 6.0 | **3.00x** | **1.50x** |")
                .contains("| spread | native | 4.00 | 2.00–9.00 | 3.00x | 1.50x | 8.0 | 5 | 3.0 | 7.0 |")
                .contains("| spread | native | tag 400 | 90% |");
    }

    @Test
    void reportsClusteringAgainstEachStrategy() {
        Result cluster = result("cluster", Map.of(NATIVE, rounds(2), LEGACY, rounds(12), LEGACY_BYTE_COPY, rounds(3)));

        assertThat(Report.markdown(results(cluster)))
                .contains("| cluster | 2.0 | 12.0 | 3.0 | **6.00x** | **1.50x** |");
    }

    @Test
    void neverMixesEnginesFromTwoRuns() {
        Results merged = results(SPREAD).with(result("spread", Map.of(NATIVE, rounds(1))));

        assertThat(Report.markdown(merged)).contains("| spread | 1,000 | 1.0 |  |  |  |  |  |");
    }

    @Test
    void reportsGrowthWhenBothSizesRan() {
        Results small = results(result("lookup-small", Map.of(NATIVE, rounds(2))));

        assertThat(Report.markdown(small)).doesNotContain("Growth");
        assertThat(Report.markdown(small.with(result("lookup-large", Map.of(NATIVE, rounds(3))))))
                .contains("| 200.0 | 300.0 | 1.50x |");
    }

    @Test
    void publishingKeepsEarlierWorkloadsAndTheProse(@TempDir Path docs) throws Exception {
        Path page = Files.writeString(
                docs.resolve("benchmarks.md"), "before\n" + Publication.START + Publication.END + "\nafter");
        Result load = result("load", Map.of(LEGACY, rounds(7)));

        new Publication(docs).update(results(SPREAD));
        new Publication(docs).update(results(load));

        assertThat(Results.read(docs.resolve("benchmarks.json")).workloads()).containsExactly(SPREAD, load);
        assertThat(Files.readString(page))
                .startsWith("before")
                .endsWith("after")
                .containsOnlyOnce("### Median seconds");
        assertThat(DocumentBuilderFactory.newDefaultInstance()
                        .newDocumentBuilder()
                        .parse(docs.resolve("benchmarks.svg").toFile())
                        .getDocumentElement()
                        .getTextContent())
                .contains("spread: native is 3.0x as fast as legacy");
    }

    @Test
    void enginesThatDisagreeVoidTheRun() {
        assertThatThrownBy(() -> Runner.requireAgreement(Map.of(NATIVE, new Checksum(5, 1), DELTA, new Checksum(5, 2))))
                .hasMessageContaining("different tables");
    }

    private static Results results(Result only) {
        return new Results(List.of(only));
    }

    private static Result result(String workload, Map<Engine, List<Measurement>> rounds) {
        return new Result(workload, 1000, "test", rounds);
    }

    private static List<Measurement> rounds(double... seconds) {
        return DoubleStream.of(seconds)
                .mapToObj(time -> new Measurement(
                        new Meter.Cost(time, 2 * time, 5, 3_000_000, 0.9),
                        7_000_000,
                        Map.of("tag", Math.round(time * 100)),
                        null))
                .toList();
    }
}
