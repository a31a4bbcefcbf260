package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.apache.hudi.dataframe.parity.results.SqlFixture.tableOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The forms of {@code MERGE INTO} that Hudi's own writer lacks. */
class MergeClausesTest {
    private static final String UPSERT = " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
    private static final String ROWS = "(1,5,'one','a'), (2,5,'two','a'), (3,5,'three','b'), (4,5,'four','b')";

    @Variants({"cow", "mor"})
    void anyConditionMatches(String type) {
        UserTable table = ordered(type);
        refused(
                table,
                merge("(8,6,'one','a'), (9,6,'one','a')", "t.v = s.v WHEN MATCHED THEN UPDATE SET ts = s.ts"),
                Refusal.AMBIGUOUS_MATCH,
                "key 1");
        refused(table, merge("(2,6,'other','a')", "t.v = s.v" + UPSERT), Refusal.DUPLICATE_KEY, "key 2", "'p=a'");
        refused(table, merge("(7,6,'x','a'), (7,6,'y','a')", "t.v = s.v" + UPSERT), Refusal.DUPLICATE_KEY, "key 7");
        refused(table, merge("(9,6,'one','a')", "t.v = s.v" + UPSERT), Refusal.IDENTITY_ASSIGNED, "change id", "is 1");
        table.sql(merge("(1,6,'one','c'), (5,1,null,'a')", "t.v <=> s.v" + UPSERT))
                .sql(merge("(0,7,null,'')", "t.v <=> s.v WHEN MATCHED THEN UPDATE SET v = 'five'"))
                .sql(merge(
                        "(2,0,'!','')", "t.id > s.id AND t.p >= 'b' WHEN MATCHED THEN UPDATE SET v = concat(t.v, s.v)"))
                .expect("id,ts,v,p", "1,6,one,c", "2,5,two,a", "3,5,three!,b", "4,5,four!,b", "5,1,five,a");
    }

    @Tag("every-pair")
    @Variants({"cow", "mor"})
    void clausesOfEveryKind(String type) {
        ordered(type)
                .sql(merge(
                        "(1,6,'x','a'), (2,6,'y','a'), (5,1,'x','b'), (6,1,'y','b')",
                        "t.id = s.id AND t.p = s.p"
                                + " WHEN MATCHED AND s.v = 'gone' THEN DELETE"
                                + " WHEN MATCHED AND EXISTS (SELECT 1 FROM range(2, 3) r WHERE r.id = t.id) THEN DELETE"
                                + " WHEN MATCHED THEN UPDATE SET v = concat(t.v, (SELECT max(v) FROM $table))"
                                + " WHEN NOT MATCHED AND s.v IN (SELECT 'x' AS v) THEN INSERT *"
                                + " WHEN NOT MATCHED BY SOURCE AND t.v = 'three' THEN DELETE"
                                + " WHEN NOT MATCHED BY SOURCE THEN UPDATE SET ts = t.ts - 1, p = 'c'"))
                .expect("id,ts,v,p", "1,5,onetwo,a", "4,4,four,c", "5,1,x,b")
                .sql(
                        "MERGE INTO $table t USING (VALUES (4), (4), (null), (9) AS k(id)) s ON t.id = s.id WHEN MATCHED THEN DELETE")
                .expect("id", "1", "5");
    }

    @Wide
    @Variants({"cow", "mor"})
    void aKeyThatIsDeletedAndInsertedHoldsTheNewRow(String type) {
        UserTable table = ordered(type);
        String replace = "false WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND t.p = 'a' THEN DELETE";
        refused(table, merge("(3,1,'again','b')", replace), Refusal.DUPLICATE_KEY, "key 3");
        table.sql(merge("(1,1,'again','a'), (3,1,'new','a')", replace))
                .expect("id,ts,v,p", "1,1,again,a", "3,1,new,a", "3,5,three,b", "4,5,four,b");
    }

    @Wide
    @Variants({"cow", "mor"})
    void aLateUpdateMovesNoRow(String type) {
        ordered(type)
                .sql(merge(
                        "(1,4,'late','b'), (2,5,'tie','b'), (3,7,'last','c'), (3,6,'older','a')",
                        "t.id = s.id" + UPSERT))
                .expect("id,v,p", "1,one,a", "2,tie,b", "3,last,c", "4,four,b");
    }

    @Wide
    @Variants({"cow", "mor"})
    void aSlowlyChangingDimension(String type) {
        new UserTable()
                .sql(
                        "CREATE TABLE $table (id int, since int, city string, is_current boolean) USING hudi LOCATION '$path'"
                                + " TBLPROPERTIES (type='" + type + "', primaryKey='id,since')")
                .sql("INSERT INTO $table VALUES (1,1,'Lima',false), (1,2,'Quito',true), (2,1,'Oslo',true)")
                .sql(
                        "MERGE INTO $table t USING (VALUES (1,1,3,'Cusco'), (null,1,3,'Cusco'), (2,2,3,'Oslo'), (3,3,3,'Rome')"
                                + " AS s(match, id, since, city)) s ON t.id = s.match AND t.is_current"
                                + " WHEN MATCHED AND t.city <> s.city THEN UPDATE SET is_current = false"
                                + " WHEN NOT MATCHED THEN INSERT (id, since, city, is_current) VALUES (s.id, s.since, s.city, true)")
                .expect(
                        "id,since,city,is_current",
                        "1,1,Lima,false",
                        "1,2,Quito,false",
                        "1,3,Cusco,true",
                        "2,1,Oslo,true",
                        "3,3,Rome,true");
    }

    @Test
    void conditionsOnTheTargetSkipPartitionsAndFiles() throws IOException {
        UserTable table = tableOf(
                "cow", "day date", "(1,date'2024-01-01','a'), (2,date'2024-01-01','b'), (3,date'2024-06-01','c')");
        // One file goes, and the other keeps only its footer.
        Files.delete(dataFile(table, "p=a"));
        byte[] old = Files.readAllBytes(dataFile(table, "p=b"));
        int footer = ByteBuffer.wrap(old, old.length - 8, 4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt();
        Arrays.fill(old, 4, old.length - 8 - footer, (byte) 0);
        Files.write(dataFile(table, "p=b"), old);
        Files.deleteIfExists(dataFile(table, "p=b")
                .resolveSibling("." + dataFile(table, "p=b").getFileName() + ".crc"));

        table.sql(
                "MERGE INTO $table t USING (VALUES (2, 'c'), (3, 'c') AS s(id, p)) s"
                        + " ON t.id = s.id AND t.p > 'a' AND t.day >= date_sub(date'2024-06-02', 7)"
                        + " WHEN MATCHED THEN UPDATE SET day = t.day + 1 WHEN NOT MATCHED THEN INSERT (id, p) VALUES (s.id, s.p)");

        assertThat(UserTable.text(table.read().where("p = 'c'"), "id,day"))
                .containsExactlyInAnyOrder("2,null", "3,2024-06-02");
    }

    private static Path dataFile(UserTable table, String partition) throws IOException {
        try (Stream<Path> files =
                Files.list(Path.of(table.metaClient().getBasePath().toUri().getPath(), partition))) {
            return files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
        }
    }

    private static UserTable ordered(String type) {
        return tableOf(type, "ts int, v string", ROWS, "orderingFields='ts'");
    }

    private static String merge(String rows, String on) {
        return "MERGE INTO $table t USING (SELECT id, ts, string(v) v, p FROM VALUES " + rows
                + " AS s(id, ts, v, p)) s ON " + on;
    }
}
