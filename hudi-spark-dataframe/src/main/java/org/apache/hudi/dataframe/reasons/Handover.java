package org.apache.hudi.dataframe.reasons;

/** Why a write is left to Hudi although nothing is lost by that. It is no fallback. */
public enum Handover implements Code.Explained {
    NO_RECORD_RDD("Hudi runs this operation without an RDD of records"),
    WRITES_NOTHING("nothing is written"),
    STAYS_BULK_INSERT("only Hudi's own bulk insert does this");

    private final String why;

    Handover(String why) {
        this.why = why;
    }

    @Override
    public String why() {
        return why;
    }
}
