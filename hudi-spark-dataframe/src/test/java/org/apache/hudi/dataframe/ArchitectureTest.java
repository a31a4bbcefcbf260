package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "org.apache.hudi.dataframe";

    /** A class may use only its own layer and those after it. The classes of the root package are placed by name. */
    private static final List<String> LAYERS = List.of(
            "rehearsal",
            "HoodieDataFrameExtension",
            "DefaultSource",
            "entry",
            "history",
            "HoodieDataFrameWriter",
            "commit",
            "services",
            "planning",
            "routing",
            "stages",
            "files",
            "table",
            "accounting",
            "plan",
            "rows",
            "parquet",
            "shim",
            "reasons");

    private static final List<String> BELOW_PLANNING =
            LAYERS.subList(LAYERS.indexOf("routing"), LAYERS.indexOf("shim"));

    private static JavaClasses classes;

    @BeforeAll
    static void importClasses() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        classes = new ClassFileImporter()
                .withImportOption(location -> !location.contains("/META-INF/"))
                .importUrl(DefaultSource.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation());
    }

    @Test
    void importsPointOneWay() {
        assertThat(classes).extracting(ArchitectureTest::layer).hasSameElementsAs(LAYERS);
        assertThat(uses((source, target) -> target.getName().startsWith(ROOT)
                        && LAYERS.indexOf(layer(target)) < LAYERS.indexOf(layer(source))))
                .isEmpty();
    }

    @Test
    void filesAreWrittenWithoutASessionOrADataFrame() {
        assertThat(uses((source, target) -> List.of("files", "table", "parquet").contains(layer(source))
                        && target.getName().matches("org\\.apache\\.spark\\.sql\\.(SparkSession|SQLContext|Dataset)")))
                .isEmpty();
    }

    @Test
    void theEntryPointsReadNoOption() {
        // They compose a request from a statement or a stream, as Hudi's own do, and so name options.
        assertThat(
                        calls(
                                call -> layer(call.getOriginOwner()).equals("entry")
                                        && !(call instanceof JavaFieldAccess)
                                        // A stream hands its options on to its table services, unread.
                                        && !call.getName().matches("getProps|newBuilder")
                                        && call.getTarget()
                                                .getFullName()
                                                .matches(
                                                        ".*\\.(Hoodie(Write|Metadata)?Config\\.|ConfigProperty\\.defaultValue|DFSPropertiesConfiguration\\.).*")))
                .isEmpty();
    }

    @Test
    void theStagesReadNoOption() {
        // Hudi's own handles ask their config for the table's path.
        assertThat(calls(call -> BELOW_PLANNING.contains(layer(call.getOriginOwner()))
                        && call.getTargetOwner()
                                .getSimpleName()
                                .matches("HoodieWriteConfig|HoodieTableConfig|HoodieMetadataConfig")
                        && !call.getName().equals("getBasePath")
                        && !(call instanceof JavaFieldAccess)))
                .isEmpty();
    }

    /** The calls that do not compile against Hudi 1.1 or 1.2.1, or against Spark 4.0 or 4.1. */
    @Test
    void whatDiffersBetweenReleasesOfHudiAndSparkIsInTheShim() {
        List<String> moved = List.of(
                "hudi.common.schema.",
                "hudi.HoodieSchema",
                "hudi.AvroConversionUtils",
                ".HoodieFileGroupReader",
                ".HoodieMergeHandleFactory",
                "sql.Column.<init>(",
                "sql.Column.expr(",
                ".ofRows(",
                ".LocalRelation.<init>(",
                ".CatalogTable.copy(",
                ".ParquetFooterReader.",
                ".VectorizedParquetRecordReader.",
                ".BytesInput.<init>(");
        assertThat(calls(call -> !layer(call.getOriginOwner()).equals("shim")
                        && moved.stream()
                                .anyMatch((call.getTargetOwner().getName() + "." + call.getName() + "(")::contains)))
                .isEmpty();
    }

    @Test
    void onlyTheShimNamesScalasCollections() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/main"))) {
            assertThat(files.filter(file -> file.toString().endsWith(".java"))
                            .filter(file -> !file.getParent().endsWith("shim")))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(Files.readString(file).contains("scala.collection."))
                            .as("%s", file)
                            .isFalse());
        }
    }

    private static List<String> uses(BiPredicate<JavaClass, JavaClass> forbidden) {
        return classes.stream()
                .flatMap(source -> source.getDirectDependenciesFromSelf().stream())
                .filter(use -> forbidden.test(
                        use.getOriginClass(), use.getTargetClass().getBaseComponentType()))
                .map(use -> use.getDescription())
                .toList();
    }

    private static List<String> calls(Predicate<JavaAccess<?>> forbidden) {
        return classes.stream()
                .flatMap(source -> source.getAccessesFromSelf().stream())
                .filter(forbidden)
                .map(JavaAccess::getDescription)
                .toList();
    }

    private static String layer(JavaClass type) {
        return type.getName().substring(ROOT.length() + 1).split("[.$]", -1)[0];
    }
}
