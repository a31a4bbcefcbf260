package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.upsert;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.List;
import org.apache.hudi.dataframe.parity.harness.Batch;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.exception.HoodieWriteConflictException;
import org.junit.jupiter.api.Test;

/** Statements read the table as it is now, and all of it. */
class CurrentRowsTest {
    private static final String MERGE = "MERGE INTO $table t USING ";

    @Variants({"cow", "mor"})
    void rowsAndColumnsThatTheSessionHasNotSeen(String type) {
        UserTable table = tableOf(type, "n int, v string", "(1,0,'old','a'), (2,0,'old','a'), (3,0,'old','a')")
                .sql("CREATE TEMPORARY VIEW remembered AS SELECT id, n, v, p FROM $table")
                .sql("CACHE TABLE $table")
                .sql("CACHE TABLE remembered");
        try {
            upsert(table, "SELECT 1 id, 0 n, 'rival' v, 'a' p, nullif('kept', '') extra");
            table.writer(table.spark().sql("SELECT 2 id, 'a' p"))
                    .option(Options.WRITE + "operation", "delete")
                    .save();
            table.sql("UPDATE $table SET n = n + 1 WHERE id IN (SELECT id FROM remembered WHERE v = 'rival') OR id = 2")
                    .expect("id,n,v,extra", "1,1,rival,kept", "3,0,old,null");

            table.sql("SELECT * FROM $table");
            upsert(table, "SELECT 3 id, 5 n, 'later' v, 'a' p, nullif('too', '') extra");
            table.sql(MERGE + "(SELECT id, n + 1 n, v, p FROM remembered) s ON t.id = s.id"
                            + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
                    .expect("id,n,v,extra", "1,2,rival,kept", "3,6,later,too");
        } finally {
            table.spark().catalog().clearCache();
        }
    }

    @Wide
    @Test
    void anInsertReadsItsTableAnewUnlessItAsksForAnOlderState() {
        UserTable table = tableOf("cow", "v string", "(1,'old','a')").sql("SELECT * FROM $table");
        String first =
                table.metaClient().getCommitsTimeline().lastInstant().get().requestedTime();
        upsert(table, "SELECT 1 id, 'new' v, 'a' p");
        table.sql("INSERT INTO $table SELECT id + 1, v, p FROM $table")
                .sql("INSERT INTO $table SELECT id + 2, v, p FROM $table TIMESTAMP AS OF '" + first + "'")
                .expect("id,v", "1,new", "2,new", "3,old");
    }

    @Wide
    @Test
    void aPromotedColumnIsCarriedAndAssignedButNotReadInItsOldType() {
        UserTable table = tableOf("cow", "n int, v string", "(1,0,'old','a'), (2,0,'old','a')");
        upsert(table, "SELECT 1 id, 5000000000L n, 'wide' v, 'a' p");
        table.sql("UPDATE $table SET v = 'new'")
                .sql("UPDATE $table SET n = 6000000000 WHERE id = 2")
                .expect("id,n,v", "1,5000000000,new", "2,6000000000,new");
        refused(table, "UPDATE $table SET n = n + 1", Refusal.OUTDATED_COLUMN, "column n");
    }

    @Test
    void readSettingsOfTheSessionDoNotCount() {
        UserTable table = tableOf("mor", "n int", "(1,0,'a')");
        String first =
                table.metaClient().getCommitsTimeline().lastInstant().get().requestedTime();
        upsert(table, "SELECT 1 id, 1 n, 'a' p");
        for (String setting : List.of(
                "hoodie.datasource.query.type=read_optimized",
                "hoodie.datasource.merge.type=skip_merge",
                "as.of.instant=" + first)) {
            table.sql("SET " + setting)
                    .sql("REFRESH TABLE $table")
                    .sql("UPDATE $table SET n = n + 1")
                    .sql("RESET " + setting.split("=", -1)[0]);
        }
        table.expect("id,n", "1,4");
    }

    @Wide
    @Test
    void theReadOptimizedTableAndIncrementalSettingsDoNotCount() {
        UserTable table = tableOf("mor", "n int", "(1,0,'a')");
        upsert(table, "SELECT 1 id, 1 n, 'a' p");
        table.sql("CREATE TABLE $table_ro USING hudi OPTIONS (hoodie.query.as.ro.table='true') LOCATION '$path'")
                .sql("UPDATE $table_ro SET n = n + 1")
                .expect("id,n", "1,2")
                .sql("SET hoodie.datasource.query.type=incremental")
                .sql("SET hoodie.datasource.read.begin.instanttime=29990101000000000")
                .sql("UPDATE $table SET n = n + 1")
                .sql("RESET")
                .expect("id,n", "1,3");
    }

    @Variants({"cow", "mor"})
    void noRowIsSkipped(String type) {
        UserTable table = tableOf(
                type,
                "x double, v string",
                "(1,7.5,'tmp-1','a'), (2,250,'tmp-2','a'),"
                        + " (3,1,'drop','b'), (4,2,'keep','b'), (5,-0.0D,'zero','c'), (8,-0.0D,'zero','c'), (9,-0.0D,'zero','c'), (6,9,'null',null)");
        upsert(table, "SELECT 7 id, double('NaN') x, repeat('x', 5000) v, 'b' p", UserTable.LEGACY);
        table.sql("DELETE FROM $table WHERE v LIKE 'tmp%'")
                .sql("DELETE FROM $table WHERE v = 'drop' AND x = 1")
                .sql("DELETE FROM $table WHERE x = 0")
                .expect("id", "4", "6", "7");
        assertThat(table.spark().conf().contains("hoodie.enable.data.skipping")).isFalse();
    }

    @Wide
    @Test
    void partitionsArePrunedByTheirRowsValues() {
        tableOf("cow", "v string", "(1,'x',null), (2,'x','x y'), (3,'x','a=b'), (4,'x','a')")
                .sql("DELETE FROM $table WHERE p IS NULL")
                .sql("DELETE FROM $table WHERE p = 'x y'")
                .sql("DELETE FROM $table WHERE p = 'a=b'")
                .expect("id", "4");
        tableOf(
                        "cow",
                        "v string",
                        "(1,'x','2024-01-02 03'), (2,'x','2024-01-02 04')",
                        "hoodie.table.keygenerator.class='org.apache.hudi.keygen.TimestampBasedKeyGenerator'",
                        "hoodie.keygen.timebased.timestamp.type='DATE_STRING'",
                        "hoodie.keygen.timebased.input.dateformat='yyyy-MM-dd HH'",
                        "hoodie.keygen.timebased.output.dateformat='yyyyMMdd'")
                .sql("DELETE FROM $table WHERE p = '2024-01-02 03'")
                .expect("id", "2");
    }

    @Wide
    @Test
    void aTableOfAnOlderVersionIsNotUpgradedUnderTheScan() {
        UserTable table = new UserTable(Options.MOR, Options.VERSION_6);
        upsert(table, "SELECT 1 id, 0 n, 'a' p");
        upsert(table, "SELECT 1 id, 1 n, 'a' p");
        table.register()
                .sql("UPDATE $table SET n = n + 1")
                .sql(
                        MERGE
                                + "(SELECT 1 id, 5 n) s ON t.id = s.id WHEN MATCHED AND t.n = 2 THEN UPDATE SET id = s.id, n = s.n")
                .expect("id,n", "1,5");
    }

    @Wide
    @Test
    void correlatedSubqueriesReadTheTableAnew() {
        UserTable table =
                tableOf("cow", "x double", "(1,1,'a'), (2,2,'a'), (3,0,'b')").sql("SELECT * FROM $table");
        upsert(table, "SELECT 1 id, 9D x, 'a' p");
        table.sql("DELETE FROM $table t WHERE EXISTS (SELECT 1 FROM $table u WHERE u.p = t.p AND u.x > t.x)")
                .sql("UPDATE $table SET x = (SELECT max(x) FROM $table) + x")
                .expect("id,x", "1,18.0", "3,9.0");
    }

    @Wide
    @Test
    void aRenamedColumnKeepsItsValues() {
        tableOf("cow", "n int, v string", "(1,0,'kept','a'), (2,0,'gone','a')")
                .sql("SET hoodie.schema.on.read.enable=true")
                .sql("UPDATE $table SET n = 1")
                .sql("SET hoodie.datasource.write.schema.allow.auto.evolution.column.drop=true")
                .sql("ALTER TABLE $table RENAME COLUMN v TO w")
                .sql("DELETE FROM $table WHERE w = 'gone'")
                .sql("UPDATE $table SET n = n + 1")
                .sql(MERGE + "(SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = t.n + 1")
                .expect("id,n,w", "1,3,kept");
    }

    @Test
    void aDayThatTheJulianCalendarLacksIsFound() {
        tableOf("cow", "day date", "(1,date'1582-10-10','a'), (2,date'2024-01-02','b')")
                .sql("DELETE FROM $table WHERE day = date'1582-10-10'")
                .expect("id", "2");
    }

    @Test
    void anAncientDateInAFileOfHudisIsRead() {
        UserTable table = new UserTable()
                .write(
                        Batch.rows("id int, p string, day date", "(1,'a',date'0001-01-01'), (2,'a',date'0001-01-02')"),
                        UserTable.LEGACY);
        table.register()
                .sql("DELETE FROM $table WHERE string(day) = '0001-01-02'")
                .expect("id,day", "1,0001-01-01");
    }

    @Test
    void aRetryPlansAgain() {
        UserTable table = withRetries(tableOf("cow", "n int", "(1,0,'a')"), 3);
        try (Interloper rival = new Interloper(table, "SELECT 1 id, 10 n, 'a' p")) {
            table.sql("UPDATE $table SET n = " + rival.before("n") + " + 1").expect("id,n", "1,11");
        }
    }

    @Variants({"cow", "mor"})
    void aCommitBetweenTheReadAndTheWriteIsNotUndone(String type) {
        UserTable table = withRetries(tableOf(type, "n int, v string", "(1,0,'old','a'), (2,0,'old','b')"), 0);
        String merge = MERGE
                + "(SELECT %s id, %d n FROM range(1)) s ON t.id = s.id AND t.p < 'b' WHEN MATCHED THEN UPDATE SET n = s.n";
        try (Interloper rival = new Interloper(table, "SELECT 1 id, 0 n, 'first' v, 'a' p")) {
            assertThatThrownBy(() -> table.sql(merge.formatted(rival.before("1"), 1)))
                    .isInstanceOf(HoodieWriteConflictException.class)
                    .hasMessageEndingWith(Refusal.TABLE_CHANGED.tag());
        }
        try (Interloper elsewhere = new Interloper(table, "SELECT 2 id, 0 n, 'other' v, 'b' p")) {
            table.sql(merge.formatted(elsewhere.before("1"), 2)).expect("id,n,v", "1,2,first", "2,0,other");
        }
        try (Interloper rival = new Interloper(withRetries(table, 1), "SELECT 1 id, 0 n, 'second' v, 'a' p")) {
            table.sql(merge.formatted(rival.before("1"), 3)).expect("id,n,v", "1,3,second", "2,0,other");
        }
    }

    @Test
    void aCompactionThatIsPlannedMeanwhileHidesNoRewrittenFile() {
        UserTable table = new UserTable(Options.MOR, Options.ORDERED);
        upsert(table, "SELECT 1 id, 50 ts, 'stored' v, 'a' p");
        upsert(table, "SELECT 1 id, 60 ts, 'logged' v, 'a' p");
        withRetries(table.register(), 0)
                .sql("SET hoodie.compact.inline.max.delta.commits=1")
                .sql("SET hoodie.compact.inline=false");
        String lowering = "UPDATE $table SET v = 'mended', ts = ";

        try (Interloper planner =
                new Interloper(table, () -> table.sql("CALL run_compaction(op => 'schedule', table => '$table')"))) {
            assertThatThrownBy(() -> table.sql(lowering + planner.before("20")))
                    .isInstanceOf(HoodieWriteConflictException.class)
                    .hasMessageContaining("Compaction")
                    .hasMessageEndingWith(Refusal.TABLE_CHANGED.tag());
        }
        table.expect("ts,v", "60,logged")
                .sql(lowering + "20")
                .expect("ts,v", "20,mended")
                .sql("CALL run_compaction(op => 'run', table => '$table')")
                .expect("ts,v", "20,mended");
    }

    @Test
    void theFilesOfChangeCaptureAreNoLogsOnCopyOnWrite() {
        UserTable table = new UserTable(Options.OPTIMISTIC, "hoodie.table.cdc.enabled=true");
        upsert(table, "SELECT 1 id, 1 ts, 'stored' v, 'a' p");
        upsert(table, "SELECT 1 id, 2 ts, 'captured' v, 'a' p");

        try (Interloper other = new Interloper(table, "SELECT 2 id, 1 ts, 'theirs' v, 'b' p")) {
            upsert(table, "SELECT 1 id, " + other.before("3") + " ts, 'ours' v, 'a' p");
        }
        upsert(table, "SELECT 3 id, 1 ts, 'new' v, 'a' p");

        table.expect("id,v", "1,ours", "2,theirs", "3,new");
        assertThat(table.read()
                        .where("p = 'a'")
                        .select("_hoodie_file_name")
                        .distinct()
                        .count())
                .isOne();
    }

    private static UserTable withRetries(UserTable table, int retries) {
        Options.apply(new HashMap<>(), Options.OPTIMISTIC).forEach(table.spark().conf()::set);
        return table.sql("SET hoodie.write.num.retries.on.conflict.failures=" + retries);
    }
}
