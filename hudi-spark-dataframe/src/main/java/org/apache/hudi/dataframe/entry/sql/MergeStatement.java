package org.apache.hudi.dataframe.entry.sql;

import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.planning.Decision;
import org.apache.spark.sql.hudi.command.MergeIntoHoodieTableCommand;

/** {@code MERGE INTO}: as an upsert where it is one, and otherwise as a join that gives updates, deletes and inserts. */
record MergeStatement(SqlTable table, MergeIntoHoodieTableCommand legacy) implements Statement {
    @Override
    public Decision preview() {
        return new MergeAttempt(table, legacy).preview();
    }

    @Override
    public AffectedRows run() {
        return Attempts.run(table, now -> new MergeAttempt(now, legacy).run());
    }
}
