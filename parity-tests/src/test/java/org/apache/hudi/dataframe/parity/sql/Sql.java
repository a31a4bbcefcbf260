package org.apache.hudi.dataframe.parity.sql;

import org.apache.hudi.dataframe.parity.harness.Parity;

/** Tables and statements that the SQL cases share. */
final class Sql {
    static final String ENABLE = "hoodie.datasource.write.dataframe.path.enable";
    static final String FALLBACK = "hoodie.datasource.write.dataframe.fallback";
    static final String COLUMNS = "id,p,ts,v";

    private Sql() {}

    /** @param properties as in {@code TBLPROPERTIES}, besides the type */
    static String createTable(String type, String properties) {
        return "CREATE TABLE $table (id int, ts long, v string, p string) USING hudi PARTITIONED BY (p) LOCATION '$path'"
                + " TBLPROPERTIES (type='" + type + "'" + (properties.isEmpty() ? "" : ", " + properties) + ")";
    }

    /** Keyed by id and ordered by ts, with three rows. */
    static Parity ordered(String type, String... options) {
        return filled(type, "primaryKey='id', orderingFields='ts'", options);
    }

    static Parity filled(String type, String properties, String... options) {
        return Parity.bareTable(options)
                .sql(
                        createTable(type, properties),
                        "INSERT INTO $table VALUES (1,5,'one','a'), (2,5,'two','a'), (3,5,'three','b')");
    }

    /** A source {@code s} with the table's columns. */
    static String source(String values) {
        return "(SELECT id, CAST(ts AS long) ts, v, p FROM VALUES " + values + " AS s(id, ts, v, p)) s";
    }

    static String merge(String values, String clauses) {
        return "MERGE INTO $table t USING " + source(values) + " ON t.id = s.id " + clauses;
    }
}
