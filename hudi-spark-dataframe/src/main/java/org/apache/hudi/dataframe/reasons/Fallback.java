package org.apache.hudi.dataframe.reasons;

/** Why a write needs the legacy writer. */
public enum Fallback implements Code.Explained {
    OTHER_RELEASE("the jar is not tested with these versions. To test it here, run spark-submit --class"
            + " org.apache.hudi.dataframe.rehearsal.Rehearsal THIS_JAR certify, and add the setting that it prints"),
    OTHER_JAR("another jar, or none, is made for these versions"),
    OTHER_BUILD("the jar does not link against this build of Spark or Hudi"),
    SPECULATION("two attempts of a task must not write at once"),
    OPERATION("only Hudi's own clients run this operation"),
    KEY_GENERATOR("a key generator of your own builds keys from Avro records"),
    AVRO_ONLY_KEYS("slash-separated dates and Hudi's Avro key generators do not work with the Spark record merger"),
    DATE_REBASE("dates are stored as they are, in the proleptic calendar"),
    INDEX_CLASS("an index class of your own tags Hudi's records"),
    INDEX_TYPE("this index keeps its state outside the table"),
    CONSISTENT_HASHING("consistent hashing resizes buckets while they are written"),
    PARTITION_BUCKETS("the number of buckets differs by partition"),
    NON_BLOCKING_CONCURRENCY("non-blocking concurrency control writes inserts to shared log files"),
    PAYLOAD_CLASS("a payload class of your own merges Avro records"),
    MERGER_CLASS("a merger of your own decides how rows combine"),
    FOLDING_MOVE("a partial update that moves a row to another partition needs the whole stored row"),
    REPEATED_MOVE("a key that is in the batch twice would move twice"),
    MERGE_HANDLE_CLASS("a merge handle of your own expects the legacy writer's records"),
    LAYOUT_PARTITIONER("a partitioner of your own places Hudi's records"),
    CLUSTERING_UPDATE_STRATEGY("this strategy rewrites the records that meet a pending clustering"),
    PRE_WRITE_VALIDATORS("pre-write validators inspect Hudi's records"),
    OPERATION_FIELD("the operation meta column is written by Flink's change streams"),
    WRITE_SCHEMA("the rows are written with another schema than their own"),
    BASE_FORMAT("only Parquet and ORC base files are supported, one format to a table"),
    BOOTSTRAPPED_TABLE("a bootstrapped table keeps its rows in files outside it"),
    MERGE_INTO_PAYLOAD("MERGE INTO passes each update of such a table through a payload class"),
    MERGE_INTO_META_COLUMNS("MERGE INTO joins on the meta columns");

    private final String why;

    Fallback(String why) {
        this.why = why;
    }

    @Override
    public String why() {
        return why;
    }
}
