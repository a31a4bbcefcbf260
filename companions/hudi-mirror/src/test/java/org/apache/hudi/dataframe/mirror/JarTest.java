package org.apache.hudi.dataframe.mirror;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.hudi.dataframe.mirror.harness.TestTable;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Maven runs all tests against the finished jar, beside a user's Iceberg and Delta. These look at it alone. */
class JarTest {
    private static final URL JAR =
            Mirror.class.getProtectionDomain().getCodeSource().getLocation();
    private static final String OWN = "org/apache/hudi/dataframe/mirror/";

    @Test
    void isSmallAndSharesNoNameWithAnotherJar() throws Exception {
        Path file = Path.of(JAR.toURI());
        assertThat(Files.size(file)).isLessThan(15_000_000);
        try (JarFile jar = new JarFile(file.toFile())) {
            assertThat(jar.stream().map(JarEntry::getName).filter(name -> !name.endsWith("/") && !name.startsWith(OWN)))
                    .containsExactlyInAnyOrder("META-INF/MANIFEST.MF", "LICENSE", "NOTICE");
            for (JarEntry entry : jar.stream()
                    .filter(entry -> !entry.getName().startsWith(OWN + "shaded/"))
                    .toList()) {
                assertThat(new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1))
                        .as(entry.getName())
                        .doesNotContainPattern("org/apache/hudi/dataframe/(?!mirror/)");
            }
        }
    }

    @Tag("wide")
    @Test
    void syncsWhereIcebergDeltaAndTheWriterCannotBeLoaded() throws Exception {
        TestTable table = new TestTable(TestTable.QUICK, TestTable.NATIVE);
        table.write(0, 6, 1);
        ClassLoader job = Thread.currentThread().getContextClassLoader();
        ClassLoader withoutThem = new ClassLoader(job) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.contains(".harness.")
                        && name.matches(
                                "(org.apache.(iceberg|hudi.dataframe|spark.sql.delta)|io.delta|dev.failsafe|org.eclipse.collections|org.locationtech|org.projectnessie)\\..*")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        try (URLClassLoader alone = new URLClassLoader(new URL[] {JAR}, withoutThem)) {
            Thread.currentThread().setContextClassLoader(alone);
            alone.loadClass(Mirror.class.getName())
                    .getMethod("sync", SparkSession.class, String.class, Map.class)
                    .invoke(null, table.writer(), table.path, Map.of());
        } finally {
            Thread.currentThread().setContextClassLoader(job);
        }
        assertThat(table.read("iceberg").count()).isEqualTo(6);
        assertThat(table.files("_delta_log/.*")).hasSize(1);
    }
}
