package org.apache.hudi.dataframe.parity.faults;

import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** What a driver can be asked to do, also in another process. */
interface Work extends Serializable {
    void run(SparkSession spark);
}
