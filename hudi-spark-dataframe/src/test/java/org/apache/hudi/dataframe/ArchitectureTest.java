package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "org.apache.hudi.dataframe";

    /** A class may use only its own layer and those after it. The classes of the root package are placed by name. */
    private static final List<String> LAYERS = List.of(
            "rehearsal",
            "HoodieDataFrameExtension",
            "DefaultSource",
            "sql",
            "streaming",
            "HoodieDataFrameWriter",
            "entry",
            "gate",
            "commit",
            "routing",
            "resolve",
            "index",
            "dedup",
            "batch",
            "write",
            "table",
            "keys",
            "schema",
            "parquet",
            "plan",
            "config",
            "compat");

    @Test
    void importsPointOneWay() {
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        JavaClasses classes = new ClassFileImporter()
                .importUrl(DefaultSource.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation());
        List<String> upwards = new ArrayList<>();
        for (JavaClass source : classes) {
            assertThat(LAYERS).contains(layer(source));
            source.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(target -> target.getName().startsWith(ROOT))
                    .filter(target -> LAYERS.indexOf(layer(target)) < LAYERS.indexOf(layer(source))
                            || (layer(source).equals("parquet")
                                    && !List.of("parquet", "compat").contains(layer(target))))
                    .forEach(target -> upwards.add(source.getName() + " -> " + target.getName()));
        }
        assertThat(upwards).isEmpty();
    }

    private static String layer(JavaClass type) {
        return type.getName().substring(ROOT.length() + 1).split("[.$]", -1)[0];
    }
}
