package org.apache.hudi.dataframe.reasons;

/** Why a native write or a table service makes its base files through Hudi's row handles, and not by pages. */
public enum HudiHandle implements Code.Explained {
    ORC("only Parquet files have pages to copy"),
    CHANGE_CAPTURE("Hudi's reader of changes would overlook the logs that a new base file takes in"),
    WRITE_SUPPORT("a class of your own takes part in writing each file"),
    ENCRYPTION("encrypted pages cannot be copied"),
    PARQUET_BLOOM_FILTER("Parquet's own bloom filters are built from every value"),
    COLUMN_TYPE("only Hudi's writer encodes this type"),

    REPEATED_KEYS("the batch may hold a new key twice, and Hudi's handle merges the two"),
    OLD_MERGE_HANDLE("this handle has rules of its own"),
    SERVICE_CLASS("the class that you chose runs the table service");

    private final String why;

    HudiHandle(String why) {
        this.why = why;
    }

    @Override
    public String why() {
        return why;
    }
}
