package org.apache.hudi.dataframe.parity.faults;

import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** A procedure's call on a table's path, in a session of its own that has these settings. */
record Call(String statement, Map<String, String> settings) implements Work {
    @Override
    public void run(SparkSession spark) {
        SparkSession session = spark.newSession();
        settings.forEach(session.conf()::set);
        session.sql(statement).collectAsList();
    }
}
