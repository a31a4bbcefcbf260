package org.apache.hudi.dataframe.parity.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.dataframe.parity.harness.Options;
import org.apache.hudi.dataframe.reasons.Code;

/** Tables and checks that the tests of statements share. */
final class SqlFixture {
    private SqlFixture() {}

    /** Keyed by id and partitioned by p, which follows the given columns. */
    static UserTable tableOf(String type, String columns, String rows, String... properties) {
        String more = Arrays.stream(properties).map(property -> ", " + property).collect(Collectors.joining());
        return new UserTable(Options.WRITE + "hive_style_partitioning=true")
                .sql("CREATE TABLE $table (id int, " + columns + ", p string) USING hudi PARTITIONED BY (p)"
                        + " LOCATION '$path' TBLPROPERTIES (type='" + type + "', primaryKey='id'" + more + ")")
                .sql("INSERT INTO $table VALUES " + rows);
    }

    /** A write to the path, of which the session's catalog learns nothing. */
    static void upsert(UserTable table, String query, String... options) {
        table.writer(table.spark().sql(query), options)
                .option(Options.WRITE + "operation", "upsert")
                .save();
    }

    /** Not even a pending instant may be left. */
    static void refused(UserTable table, String statement, Code code, String... named) {
        List<HoodieInstant> before = table.metaClient().getActiveTimeline().getInstants();
        assertThatThrownBy(() -> table.sql(statement))
                .hasMessageContaining(code.tag())
                .hasMessageContainingAll(named);
        assertThat(table.metaClient().getActiveTimeline().getInstants()).isEqualTo(before);
    }
}
