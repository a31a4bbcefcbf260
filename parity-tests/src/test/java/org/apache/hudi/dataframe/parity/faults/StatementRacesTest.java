package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.thirdparty.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.parity.results.UserTable;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Under locks, a rival commits while a statement that matches rows is under way. Rows are given as id, n and partition. */
class StatementRacesTest {
    private static final AtomicInteger TABLES = new AtomicInteger();
    private static final String MERGE =
            "MERGE INTO $table t USING (SELECT evaluate(int(id)) id, if(id = 2, 4, 6) ts, 1 n, if(id = 2, 'b', 'a') p FROM range(0, 9, 1, 1) WHERE id IN ";
    private static final String UPSERT = " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    /** Each writes nothing to partition b. */
    enum Statement {
        JOIN(
                MERGE
                        + "(1, 2, 7)) s ON t.id = s.id AND t.p < 'x' WHEN MATCHED AND t.n >= 0 THEN UPDATE SET n = t.n + 1 WHEN NOT MATCHED THEN INSERT *"),
        UPSERT_BY_KEY(MERGE + "(1, 7)) s ON t.id = s.id" + UPSERT),
        /** Its row for key 2 is late. */
        UPSERT_BY_PARTITION(MERGE + "(1, 2, 7)) s ON t.id = s.id AND t.p = s.p" + UPSERT),
        MOVE("UPDATE $table SET p = 'd', n = evaluate(n) + 1 WHERE p < 'x' AND n >= 0");

        private final String sql;

        Statement(String sql) {
            this.sql = sql;
        }
    }

    enum Other {
        INSERTS_THE_KEY("INSERT INTO $table VALUES (7, 5, 10, 'a')"),
        TAKES_THE_DESTINATION("INSERT INTO $table VALUES (1, 5, -1, 'd')"),
        CHANGES_A_ROW_LEFT_ALONE("UPDATE $table SET n = 10, ts = 3 WHERE p = 'b'"),
        CREATES_A_PARTITION("INSERT INTO $table VALUES (7, 5, 10, 'c')"),
        DROPS_A_PARTITION("ALTER TABLE $table DROP PARTITION (p = 'b')"),
        WRITES_ELSEWHERE("INSERT INTO $table VALUES (8, 5, 10, 'y'), (9, 5, 10, 'z')"),
        COMPACTS(
                "CALL run_compaction(op => 'scheduleandexecute', table => '$table', options => 'hoodie.compact.inline.max.delta.commits=1')"),
        CLUSTERS("CALL run_clustering(table => '$table', selected_partitions => 'p=b', order => 'id')");

        private final String sql;

        Other(String sql) {
            this.sql = sql;
        }

        boolean conflicts() {
            return this != WRITES_ELSEWHERE && this != COMPACTS && this != CLUSTERS;
        }
    }

    enum Phase {
        /** A join has read the table, and has not begun its write. */
        READING,
        /** The write has begun, and creates its first data file. */
        WRITING;

        Moment moment() {
            return new Moment(event -> this == READING ? event.kind() == Events.Kind.EVALUATE : event.ofDataFile(), 0);
        }
    }

    @Test
    void aJoinRunsAgainIfAPartitionAppearsWhileItWrites() throws Exception {
        new Trial(Statement.JOIN, Other.CREATES_A_PARTITION, "mor", Phase.WRITING, 1)
                .expect("1,1,a 2,-1,b 3,0,z 7,11,c");
    }

    /** @param serial the rows if the statement runs after its rival, or the code with which it is then refused */
    @Wide
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            JOIN                | INSERTS_THE_KEY          | 1,1,a 2,-1,b 3,0,z 7,11,a
            JOIN                | CHANGES_A_ROW_LEFT_ALONE | 1,1,a 2,11,b 3,0,z 7,1,a
            JOIN                | CREATES_A_PARTITION      | 1,1,a 2,-1,b 3,0,z 7,11,c
            JOIN                | DROPS_A_PARTITION        | 1,1,a 2,1,b 3,0,z 7,1,a
            JOIN                | WRITES_ELSEWHERE         | 1,1,a 2,-1,b 3,0,z 7,1,a 8,10,y 9,10,z
            JOIN                | COMPACTS                 | 1,1,a 2,-1,b 3,0,z 7,1,a
            JOIN                | CLUSTERS                 | 1,1,a 2,-1,b 3,0,z 7,1,a
            UPSERT_BY_PARTITION | INSERTS_THE_KEY          | 1,1,a 2,-1,b 3,0,z 7,1,a
            UPSERT_BY_PARTITION | CHANGES_A_ROW_LEFT_ALONE | 1,1,a 2,1,b 3,0,z 7,1,a
            UPSERT_BY_PARTITION | WRITES_ELSEWHERE         | 1,1,a 2,-1,b 3,0,z 7,1,a 8,10,y 9,10,z
            UPSERT_BY_KEY       | CREATES_A_PARTITION      | 1,1,a 2,-1,b 3,0,z 7,1,a
            UPSERT_BY_KEY       | COMPACTS                 | 1,1,a 2,-1,b 3,0,z 7,1,a
            UPSERT_BY_KEY       | CLUSTERS                 | 1,1,a 2,-1,b 3,0,z 7,1,a
            MOVE                | TAKES_THE_DESTINATION    | [DUPLICATE_KEY]
            MOVE                | CHANGES_A_ROW_LEFT_ALONE | 1,1,d 2,11,d 3,0,z
            MOVE                | CREATES_A_PARTITION      | 1,1,d 2,-1,b 3,0,z 7,11,d
            MOVE                | WRITES_ELSEWHERE         | 1,1,d 2,-1,b 3,0,z 8,10,y 9,10,z
            MOVE                | COMPACTS                 | 1,1,d 2,-1,b 3,0,z
            MOVE                | CLUSTERS                 | 1,1,d 2,-1,b 3,0,z
            """)
    void aRivalConflictsOnlyWithWhatWasRead(Statement statement, Other rival, String serial) throws Exception {
        if (!rival.conflicts()) {
            new Trial(statement, rival, "mor", Phase.READING, 0).expect(serial);
            new Trial(statement, rival, rival == Other.COMPACTS ? "mor" : "cow", Phase.WRITING, 0).expect(serial);
            return;
        }
        new Trial(statement, rival, "cow", Phase.READING, 0).expect(Refusal.TABLE_CHANGED.tag());
        new Trial(statement, rival, "mor", Phase.WRITING, 0).expect(HoodieWriteConflictException.class.getName());
        new Trial(statement, rival, "mor", Phase.READING, 1).expect(serial);
        new Trial(statement, rival, "cow", Phase.WRITING, 1).expect(serial);
    }

    private record Trial(Statement statement, Other rival, String type, Phase phase, int retries) {
        /** @param outcome rows, or words of the failure, which must leave the rows as the rival did */
        void expect(String outcome) throws Exception {
            String table = "race_" + TABLES.incrementAndGet();
            // One trial of each race pays for the metadata table and the timeline server.
            String options = type.equals("cow") && phase == Phase.WRITING ? "" : UserTable.LEAN;
            SparkSession ours = session(options);
            SparkSession theirs = session(options);
            Path folder = FaultySpark.newFolder();
            SparkSession.setActiveSession(ours);
            ours.sql("CREATE TABLE " + table
                    + " (id int, ts int, n int, p string) USING hudi PARTITIONED BY (p) LOCATION '" + folder
                    + "' TBLPROPERTIES (type='" + type + "', primaryKey='id', orderingFields='ts')");
            ours.sql("INSERT INTO " + table + " VALUES (1, 5, 0, 'a'), (2, 5, -1, 'b'), (3, 5, 0, 'z')");
            if (rival == Other.COMPACTS) {
                ours.sql("UPDATE " + table + " SET n = -1 WHERE p = 'b'");
            }
            ours.conf().set("hoodie.write.num.retries.on.conflict.failures", retries);

            Moment moment = phase.moment();
            CountDownLatch go = new CountDownLatch(1);
            FutureTask<List<String>> afterRival = new FutureTask<>(() -> {
                go.await();
                SparkSession.setActiveSession(theirs);
                int before = commits(folder);
                theirs.sql(rival.sql.replace("$table", table)).collectAsList();
                assertThat(commits(folder)).as("commits after the rival").isEqualTo(before + 1);
                return rows(theirs, folder);
            });
            // Started here, or it would inherit a task's context.
            Thread thread = new Thread(afterRival);
            thread.start();
            Optional<Throwable> failure = Events.listen(
                    event -> {
                        if (moment.is(event)) {
                            go.countDown();
                            Uninterruptibles.joinUninterruptibly(thread);
                        }
                    },
                    () -> ours.sql(statement.sql.replace("$table", table)));
            go.countDown();
            List<String> theirRows = afterRival.get();

            assertThat(moment.hasCome())
                    .as("whether the rival started in %s: %s", this, failure)
                    .isTrue();
            if (Character.isDigit(outcome.charAt(0))) {
                failure.ifPresent(cause -> fail(toString(), cause));
                assertThat(rows(ours, folder)).as(toString()).containsExactlyInAnyOrder(outcome.split(" "));
            } else {
                assertThat(failure.orElse(null)).as(toString()).hasStackTraceContaining(outcome);
                assertThat(rows(ours, folder)).as(toString()).containsExactlyInAnyOrderElementsOf(theirRows);
            }
        }
    }

    /** Its inserts always start a file, so that Hudi's own check of file groups finds no conflict between them. */
    private static SparkSession session(String options) {
        SparkSession spark = FaultySpark.session().newSession();
        spark.conf().set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog");
        Options.apply(
                        new HashMap<>(),
                        options,
                        Options.OPTIMISTIC,
                        Options.NO_PADDING,
                        Options.WRITE + "dataframe.path.enable=true",
                        Options.WRITE + "dataframe.fallback=fail")
                .forEach(spark.conf()::set);
        UDF1<Integer, Integer> evaluate = value -> {
            Events.fire(Events.Kind.EVALUATE, value);
            return value;
        };
        spark.udf()
                .register(
                        "evaluate",
                        functions.udf(evaluate, DataTypes.IntegerType).asNondeterministic());
        return spark;
    }

    private static List<String> rows(SparkSession spark, Path folder) {
        return spark.read().format("hudi").load(folder.toString()).select("id", "n", "p").collectAsList().stream()
                .map(row -> row.mkString(","))
                .toList();
    }

    private static int commits(Path folder) {
        return HoodieTableMetaClient.builder()
                .setConf(HadoopFSUtils.getStorageConfWithCopy(
                        FaultySpark.session().sparkContext().hadoopConfiguration()))
                .setBasePath(folder.toString())
                .build()
                .getCommitsTimeline()
                .filterCompletedInstants()
                .countInstants();
    }
}
