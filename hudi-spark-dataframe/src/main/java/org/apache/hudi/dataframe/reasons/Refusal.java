package org.apache.hudi.dataframe.reasons;

/** Why a write fails with nothing committed. Its exception has the type that the legacy writer's would have. */
public enum Refusal implements Code {
    BAD_OPTION,
    BAD_KEY,
    BAD_PARTITION_FIELD,
    UNREADABLE_PARTITION,
    AMBIGUOUS_PARTITION,
    NESTED_VARIANT,
    MISSING_COLUMN,
    NULL_VALUE,
    NULL_ELEMENT,
    BAD_VALUE,
    TYPE_CHANGE,
    NULL_ORDERING_VALUE,
    DUPLICATE_KEY,
    KEY_STORED_TWICE,
    DELETED_ROW_RETURNS,
    LOWERED_ORDERING_VALUE,
    COMPACTION_NEEDED,
    OUTDATED_COLUMN,
    STRUCT_FIELDS,
    BAD_ASSIGNMENT,
    IDENTITY_ASSIGNED,
    AMBIGUOUS_MATCH,
    PARTITION_MOVE,
    UNSUPPORTED_MERGE,
    TABLE_CHANGED,
    BUCKET_CONFLICT,
    FILE_IN_THE_WAY,
    DAMAGED_FILE,
    NOT_ENOUGH_MEMORY,
    CHANGING_INPUT,
    ROWS_UNACCOUNTED;

    /** The text, which names the option, column or value, followed by this code. */
    public String message(String text) {
        return text + " " + tag();
    }
}
