package org.apache.hudi.dataframe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;
import org.apache.hudi.dataframe.compat.Scala;
import org.apache.hudi.exception.HoodieCommitException;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks that fail and shuffle output that is lost, on a disk whose faults the test chooses. */
class RetryTest {
    enum Moment {
        CREATE,
        WRITE,
        CLOSE
    }

    private interface Fault {
        void strike() throws IOException;
    }

    /** Each strikes once, at the first base file to get that far. */
    private static final Map<Moment, Fault> FAULTS = new ConcurrentHashMap<>();

    private static final AtomicLong EVALUATIONS = new AtomicLong();

    public static class FaultyDisk extends LocalFileSystem {
        @Override
        public FSDataOutputStream create(
                org.apache.hadoop.fs.Path path,
                FsPermission permission,
                boolean overwrite,
                int buffer,
                short replication,
                long block,
                Progressable progress)
                throws IOException {
            if (!path.getName().endsWith(".parquet")) {
                return super.create(path, permission, overwrite, buffer, replication, block, progress);
            }
            at(Moment.CREATE);
            FSDataOutputStream file = super.create(path, permission, overwrite, buffer, replication, block, progress);
            return new FSDataOutputStream(
                    new OutputStream() {
                        @Override
                        public void write(int b) throws IOException {
                            write(new byte[] {(byte) b}, 0, 1);
                        }

                        @Override
                        public void write(byte[] bytes, int offset, int length) throws IOException {
                            file.write(bytes, offset, length);
                            at(Moment.WRITE);
                        }

                        @Override
                        public void close() throws IOException {
                            file.close();
                            at(Moment.CLOSE);
                        }
                    },
                    null);
        }

        private static void at(Moment moment) throws IOException {
            Fault fault = FAULTS.remove(moment);
            if (fault != null) {
                fault.strike();
            }
        }
    }

    @TempDir
    Path folder;

    private final SparkSession spark = TestSpark.session();
    private TestTable table;

    @BeforeEach
    void createTable() {
        spark.sparkContext().hadoopConfiguration().set("fs.file.impl", FaultyDisk.class.getName());
        spark.sparkContext().hadoopConfiguration().set("fs.file.impl.disable.cache", "true");
        table = new TestTable(folder, "hoodie.embed.timeline.server", "true")
                .write(spark.range(40).selectExpr("id", "string(id % 2) p", "1 ts", "'old' v"));
    }

    @AfterEach
    void mendDisk() {
        FAULTS.clear();

        spark.sparkContext().hadoopConfiguration().unset("fs.file.impl");
        spark.sparkContext().hadoopConfiguration().unset("fs.file.impl.disable.cache");
    }

    private Dataset<Row> batch() {
        return spark.range(30, 50, 1, 2).selectExpr("id", "string(id % 2) p", "2 ts", "'new' v");
    }

    @ParameterizedTest
    @EnumSource(Moment.class)
    void aTaskThatFailsIsRunAgainAndLeavesNoStrayFile(Moment moment) throws IOException {
        FAULTS.put(moment, () -> {
            throw new IOException("No space left on device");
        });
        table.write(batch());
        assertUpserted();
    }

    @Test
    void lostShuffleOutputIsComputedAgain() throws IOException {
        FAULTS.put(Moment.CLOSE, RetryTest::loseShuffleFiles);
        table.write(batch());
        assertUpserted();
    }

    @Test
    void anInputThatChangesOnItsSecondRunIsNotCommitted() throws IOException {
        UDF1<Long, String> changing = id -> "v" + EVALUATIONS.incrementAndGet();
        Dataset<Row> batch = batch().withColumn(
                        "v", functions.udf(changing, DataTypes.StringType).apply(functions.col("id")));
        FAULTS.put(Moment.CLOSE, RetryTest::loseShuffleFiles);

        assertThatThrownBy(() -> table.write(batch))
                .isInstanceOf(HoodieCommitException.class)
                .hasMessageContaining("saw other rows");
        assertThat(table.contents()).hasSize(40).allMatch(row -> row.endsWith("/old"));

        table.write(batch());
        assertUpserted();
    }

    /** As when an executor dies with its disk. */
    private static void loseShuffleFiles() throws IOException {
        Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
                .filter(file -> file.getName().startsWith("shuffle_"))
                .forEach(File::delete);
        throw new IOException("The executor is gone");
    }

    private void assertUpserted() throws IOException {
        assertThat(FAULTS).isEmpty();
        assertThat(table.contents())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 50)
                        .mapToObj(id -> id + "/" + id % 2 + (id < 30 ? "/old" : "/new"))
                        .toList());
        assertThat(table.figure("rowsIn")).isEqualTo(20);
        try (Stream<Path> files = Files.walk(Path.of(table.path()))) {
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .as("two versions of two files")
                    .hasSize(4);
        }
    }
}
