package org.apache.hudi.dataframe.reasons;

/** Why a native write makes its base files through Hudi's row handles, and not by pages. */
public enum HudiHandle implements Code.Explained {
    ORC("only Parquet files have pages to copy"),
    CHANGE_CAPTURE("Hudi's handle records each change"),
    WRITE_SUPPORT("a class of your own takes part in writing each file"),
    ENCRYPTION("encrypted pages cannot be copied"),
    PARQUET_BLOOM_FILTER("Parquet's own bloom filters are built from every value"),
    COLUMN_TYPE("only Hudi's writer encodes this type"),
    PAYLOAD("a payload class decides on each row"),
    PARTIAL_UPDATE("a new row is combined with the stored one"),
    REPEATED_KEYS("the batch may hold a new key twice, and Hudi's handle merges the two"),
    OLD_MERGE_HANDLE("this handle has rules of its own");

    private final String why;

    HudiHandle(String why) {
        this.why = why;
    }

    @Override
    public String why() {
        return why;
    }
}
