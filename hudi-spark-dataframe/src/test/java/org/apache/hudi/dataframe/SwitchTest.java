package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.dataframe.entry.Writes;
import org.apache.hudi.dataframe.planning.DataFrameOptions;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.config.Property;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How the flag is set, and what happens to a write that is not native. */
class SwitchTest {
    private static final String ROW = "(1,'a',1,'v')";

    @TempDir
    Path folder;

    @Test
    void theOptionOutranksTheSessionWhichOutranksTheTable() throws IOException {
        SparkSession session = TestSpark.session().newSession();
        TestTable table = new TestTable(session, folder, DataFrameOptions.ENABLE, null);
        assertThat(table.write(ROW).lastCommitIsNative()).isFalse();

        Properties flag = new Properties();
        flag.setProperty(DataFrameOptions.ENABLE, "true");
        HoodieTableConfig.update(
                table.metaClient().getStorage(), table.metaClient().getMetaPath(), flag);
        assertThat(table.write(ROW).lastCommitIsNative()).isTrue();

        session.conf().set("spark." + DataFrameOptions.ENABLE, "false");
        assertThat(table.write(ROW).lastCommitIsNative()).isFalse();
        assertThat(table.write(ROW, DataFrameOptions.ENABLE, "TRUE").lastCommitIsNative())
                .isTrue();
        assertThat(table.write(ROW, DataFrameOptions.ENABLE, "false").lastCommitIsNative())
                .isFalse();
    }

    @Test
    void theJarsOwnFormatNeedsNoExtension() {
        SparkSession plain = withoutExtensions();
        TestTable table = new TestTable(plain, folder);
        assertThat(table.write(ROW).lastCommitIsNative()).isFalse();
        table.writer(table.rows(ROW))
                .format("org.apache.hudi.dataframe")
                .mode(SaveMode.Append)
                .save(table.path());
        assertThat(table.lastCommitIsNative()).isTrue();
    }

    /** A new session takes its extensions from its context, which the tests share. */
    private static SparkSession withoutExtensions() {
        SparkSession shared = TestSpark.session();
        SparkConf context = shared.sparkContext().conf();
        String extensions = context.get("spark.sql.extensions");
        context.remove("spark.sql.extensions");
        SparkSession.clearActiveSession();
        SparkSession.clearDefaultSession();
        try {
            return SparkSession.builder().getOrCreate();
        } finally {
            context.set("spark.sql.extensions", extensions);
            SparkSession.setDefaultSession(shared);
            SparkSession.setActiveSession(shared);
        }
    }

    @Test
    void aFallbackWarnsOnceAndAHandOverNotAtAll() {
        TestTable table = new TestTable(folder);
        assertThat(warnings(() -> table.write(
                        ROW, "hoodie.datasource.write.operation", "bulk_insert", "hoodie.index.type", "INMEMORY")))
                .isEmpty();
        assertThat(table.lastCommitIsNative()).isFalse();

        String keys = "hoodie.storage.layout.partitioner.class";
        assertThat(warnings(() -> table.write("(1,'a',2,'new')", keys, " ", DataFrameOptions.FALLBACK, "legacy")))
                .singleElement()
                .asString()
                .contains(keys + "= ", Fallback.LAYOUT_PARTITIONER.tag(), "Using the legacy writer");
        assertThat(table.lastCommitIsNative()).isFalse();
        assertThat(table.contents()).containsExactly("1/a/new");
    }

    private static List<String> warnings(Runnable write) {
        List<String> warnings = new ArrayList<>();
        AbstractAppender appender = new AbstractAppender("warnings", null, null, false, Property.EMPTY_ARRAY) {
            @Override
            public void append(LogEvent event) {
                warnings.add(event.getMessage().getFormattedMessage());
            }
        };
        appender.start();
        Configurator.setLevel(Writes.class.getName(), Level.WARN);
        Logger logger = (Logger) LogManager.getLogger(Writes.class);
        logger.addAppender(appender);
        try {
            write.run();
        } finally {
            logger.removeAppender(appender);
        }
        return warnings;
    }
}
