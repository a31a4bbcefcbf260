package org.apache.hudi.dataframe.parity;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Upstream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.commons.annotation.Testable;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Keeps the counts and lists of docs/parity.md true, and the links of every page alive. */
class DocumentationTest {
    enum Suite {
        TestCOWDataSource(49),
        TestMORDataSource(25),
        TestHoodieSparkSqlWriter(36);

        final int tests;

        Suite(int tests) {
            this.tests = tests;
        }

        List<String> namedIn(Upstream claim) {
            return List.of(
                    switch (this) {
                        case TestCOWDataSource -> claim.cow();
                        case TestMORDataSource -> claim.mor();
                        case TestHoodieSparkSqlWriter -> claim.writer();
                    });
        }
    }

    @ParameterizedTest
    @EnumSource
    void countsEachUpstreamTestOnce(Suite suite) throws IOException {
        List<String> all = new ArrayList<>();
        int leftToHudi = 0;
        for (Upstream claim : claims()) {
            all.addAll(suite.namedIn(claim));
            leftToHudi +=
                    claim.leftToHudi().isEmpty() ? 0 : suite.namedIn(claim).size();
        }
        int natively = all.size() - leftToHudi;
        List<String> notApplicable = matches(section("Not applicable"), "`" + suite + "\\.(\\w+)`");
        all.addAll(notApplicable);

        assertThat(all).doesNotHaveDuplicates().hasSize(suite.tests);
        assertThat(section("Hudi's own suites"))
                .contains("| `%s` | %d | %d | %d | %d |"
                        .formatted(suite, suite.tests, natively, leftToHudi, notApplicable.size()));
    }

    @Test
    void givesTheReasonForEveryFallback() throws IOException {
        Map<String, Integer> counts = new TreeMap<>();
        for (Upstream claim : claims()) {
            if (!claim.leftToHudi().isEmpty()) {
                counts.merge(
                        claim.leftToHudi(),
                        claim.cow().length + claim.mor().length + claim.writer().length,
                        Integer::sum);
            }
        }

        assertThat(matches(section("Left to Hudi by design"), "(?m)^\\| (`.+` \\| \\d+) \\| \\S"))
                .containsExactlyInAnyOrderElementsOf(counts.entrySet().stream()
                        .map(reason -> "`" + reason.getKey() + "` | " + reason.getValue())
                        .toList());
    }

    @Test
    void listsEveryFaultOfLegacy() throws IOException {
        assertThat(matches(section("Other faults of the legacy writer"), "(?m)\\| `(\\w+)` \\|$"))
                .containsExactlyInAnyOrderElementsOf(Stream.of(LegacyFaultsTest.class.getDeclaredMethods())
                        .filter(method -> AnnotationSupport.isAnnotated(method, Testable.class))
                        .map(Method::getName)
                        .toList());
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : matches(prose(page), "\\]\\((?!\\w+:)([^)\\s]+)")) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
                if (!Files.exists(target)
                        || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
                    broken.add(page + ": " + link);
                }
            }
        }

        assertThat(broken).isEmpty();
    }

    private static List<Path> pages() throws IOException {
        List<Path> pages = new ArrayList<>();
        for (String folder : List.of("..", "../docs", "../docs/spark-4", "../rfc-114")) {
            try (Stream<Path> files = Files.list(Path.of(folder))) {
                files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
            }
        }
        return pages;
    }

    /** As GitHub derives them from the headings. */
    private static List<String> anchors(Path page) throws IOException {
        return matches(prose(page), "(?m)^#+ (.+)").stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("(?U)[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    /** Without the blocks of code, where a comment looks like a heading. */
    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<Upstream> claims() {
        return ReflectionSupport.streamAllClassesInPackage(
                        DocumentationTest.class.getPackageName(), type -> true, name -> name.endsWith("Test"))
                .flatMap(type -> Stream.of(type.getDeclaredMethods()))
                .flatMap(method -> Stream.ofNullable(method.getAnnotation(Upstream.class)))
                .toList();
    }

    private static String section(String heading) throws IOException {
        return matches(Files.readString(Path.of("../docs/parity.md")), "(?s)# " + heading + "\n(.*?)(\n#|\\z)")
                .get(0);
    }

    private static List<String> matches(String text, String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
