package org.apache.hudi.dataframe.entry.sql;

import org.apache.hudi.dataframe.accounting.AffectedRows;
import org.apache.hudi.dataframe.planning.Decision;

/** One of Hudi's writing commands, for a table or session that has the flag on. */
interface Statement {
    /** The way that the statement would take. Runs no job and changes nothing. */
    Decision preview();

    AffectedRows run();
}
