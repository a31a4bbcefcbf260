package org.apache.hudi.dataframe.parity.results;

import static org.apache.hudi.dataframe.parity.results.SqlFixture.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.parity.harness.Variants;
import org.apache.hudi.dataframe.parity.harness.Wide;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.junit.jupiter.api.Test;

/** The statements that dbt-spark sends for a model with {@code file_format='hudi'}, as docs/dbt.md lists them. */
class DbtTest {
    private static final String FIRST = "(1,'one',1,'a'), (2,'two',1,'a'), (3,'three',1,'b')";
    private static final String KEYED = "options (primaryKey \"id\")";
    private static final String SAME_ID = "DBT_INTERNAL_SOURCE.id = DBT_INTERNAL_DEST.id";
    private static final String[] ALL = {"`id`", "`v`", "`n`", "`p`"};

    @Variants({
        "'hoodie.metadata.enable' = 'false', 'hoodie.embed.timeline.server' = 'false'",
        "'type' = 'cow'",
        "'type' = 'mor'"
    })
    void incrementalMerges(String properties) {
        UserTable table = create(KEYED + " tblproperties (" + properties + ")");
        stage(table, "(1,'moved',2,'b'), (4,'four',2,'b')")
                .sql(merge(SAME_ID, ALL))
                .expect("id,v,n,p", "1,moved,2,b", "2,two,1,a", "3,three,1,b", "4,four,2,b");
        String recent = merge("DBT_INTERNAL_DEST.p >= 'b' and " + SAME_ID, "n");
        refused(stage(table, "(2,'old',3,'a')"), recent, Refusal.DUPLICATE_KEY, "key 2");
        stage(table, "(3,'ignored',3,'b'), (5,'five',3,'b')")
                .sql(recent)
                .expect("id,v,n", "1,moved,2", "2,two,1", "3,three,3", "4,four,2", "5,five,3");
    }

    @Wide
    @Variants({"cow", "mor"})
    void modelsWithoutAKey(String type) {
        UserTable table = create("tblproperties ('type' = '" + type + "')");
        stage(table, "(1,'again',2,'a')")
                .sql("insert into table $table select `id`, `v`, `n`, `p` from $table__dbt_tmp");
        stage(table, "(3,'again',3,'b')").sql(merge("FALSE", ALL)).expect("id,n", "1,1", "1,2", "2,1", "3,1", "3,3");
        stage(table, "(6,'six',4,'a')")
                .sql("set spark.sql.sources.partitionOverwriteMode = DYNAMIC")
                .sql("insert overwrite table $table partition (p) select `id`, `v`, `n`, `p` from $table__dbt_tmp")
                .expect("id,n", "6,4", "3,1", "3,3")
                .expectByPages();
    }

    @Wide
    @Test
    void aListOfKeysIsNamedInTheTablesProperties() {
        UserTable table = create("options (primaryKey \"['id', 'n']\") tblproperties ('primaryKey' = 'id,n')");
        stage(table, "(1,'new',1,'a'), (1,'second',2,'a')")
                .sql(merge(SAME_ID + " and DBT_INTERNAL_SOURCE.n = DBT_INTERNAL_DEST.n", ALL))
                .expect("id,n,v", "1,1,new", "1,2,second", "2,1,two", "3,1,three");
    }

    @Wide
    @Variants({"cow", "mor"})
    void snapshots(String type) {
        String merge = "merge into $table as DBT_INTERNAL_DEST using $table__dbt_tmp as DBT_INTERNAL_SOURCE"
                + " on DBT_INTERNAL_SOURCE.dbt_scd_id = DBT_INTERNAL_DEST.dbt_scd_id"
                + " when matched and DBT_INTERNAL_DEST.dbt_valid_to is null and DBT_INTERNAL_SOURCE.dbt_change_type in ('update', 'delete')"
                + " then update set dbt_valid_to = DBT_INTERNAL_SOURCE.dbt_valid_to"
                + " when not matched and DBT_INTERNAL_SOURCE.dbt_change_type = 'insert' then insert *;";
        refused(stagedSnapshot("'type' = '" + type + "'"), merge, Refusal.DUPLICATE_KEY, "key 1");
        UserTable table = stagedSnapshot("'type' = '" + type + "', 'primaryKey' = 'dbt_scd_id'");
        table.sql(merge)
                .sql(merge)
                .expect(
                        "id,v,dbt_valid_from,dbt_valid_to",
                        "1,one,2024-01-01,2024-02-01",
                        "1,changed,2024-02-01,null",
                        "2,two,2024-01-01,null",
                        "3,three,2024-01-01,2024-03-01",
                        "4,four,2024-02-01,null");
    }

    /** A snapshot after its first run, and the view of its next: key 1 has changed, 3 is gone and 4 is new. */
    private static UserTable stagedSnapshot(String properties) {
        String versions =
                "select *, md5(id || '|' || at) as dbt_scd_id, at as dbt_valid_from, nullif(at, at) as dbt_valid_to"
                        + " from (select id, v, date(day) as at from values %s as r(id, v, day))";
        return new UserTable()
                .sql("create table $table using hudi " + KEYED + " tblproperties (" + properties
                        + ") location '$path' as "
                        + versions.formatted(
                                "(1,'one','2024-01-01'), (2,'two','2024-01-01'), (3,'three','2024-01-01')"))
                .sql(
                        "create or replace view $table__dbt_tmp as with fresh as ("
                                + versions.formatted(
                                        "(1,'changed','2024-02-01'), (2,'two','2024-01-01'), (4,'four','2024-02-01')")
                                + "), stored as (select * from $table where dbt_valid_to is null)"
                                + " select 'insert' as dbt_change_type, f.* from fresh f left join stored o on o.id = f.id where o.id is null or o.at < f.at"
                                + " union all select 'update', f.id, f.v, f.at, o.dbt_scd_id, f.at, f.at from fresh f join stored o on o.id = f.id where o.at < f.at"
                                + " union all select 'delete', f.id, f.v, f.at, o.dbt_scd_id, f.at, date'2024-03-01' from stored o left join fresh f on o.id = f.id where f.id is null");
    }

    private static UserTable create(String clauses) {
        UserTable table = new UserTable();
        Options.apply(new HashMap<>(), Options.OPTIMISTIC).forEach(table.spark().conf()::set);
        table.sql("create table $table using hudi " + clauses + " partitioned by (p) location '$path' as "
                + model(FIRST));
        assertThat(table.summary().figure("rowsInserted")).isEqualTo(3);
        return table;
    }

    private static UserTable stage(UserTable table, String rows) {
        return table.sql("create or replace temporary view $table__dbt_tmp as " + model(rows));
    }

    private static String model(String rows) {
        return "select * from values " + rows + " as r(id, v, n, p)";
    }

    private static String merge(String on, String... updated) {
        return "merge into $table as DBT_INTERNAL_DEST using $table__dbt_tmp as DBT_INTERNAL_SOURCE on " + on
                + " when matched then update set "
                + Stream.of(updated)
                        .map(column -> column + " = DBT_INTERNAL_SOURCE." + column)
                        .collect(Collectors.joining(", "))
                + " when not matched then insert *";
    }
}
