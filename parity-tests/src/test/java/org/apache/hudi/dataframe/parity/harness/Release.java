package org.apache.hudi.dataframe.parity.harness;

import org.apache.hudi.dataframe.shim.Versions;

/** Which of the supported releases the tests run on. */
public final class Release {
    public static final boolean HUDI_1_1 = !Versions.RUNNING.hudiIsAtLeast(1, 2);
    public static final boolean HUDI_1_2_1 = Versions.RUNNING.hudiIsAtLeast(1, 2, 1);
    public static final boolean SPARK_4 = Versions.RUNNING.spark().startsWith("4.");

    private Release() {}
}
