package org.apache.hudi.dataframe.mirror.footer;

import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.hudi.exception.HoodieException;

/** A way in which a file stores a column, and which a reader may not follow. */
public record Flaw(Kind kind, String column, String stored) {
    /** Each format says which of these its readers cope with. */
    public enum Kind {
        TWO_LEVEL_LIST,
        /** Iceberg goes by the ids in a file, if it has any, and ignores the names. */
        FIELD_ID,
        /** The name differs from the table's in case. */
        OTHER_CASE,
        /** The table has since gone from int to long, or to more decimal digits. */
        NARROWER_TYPE,
        OTHER_TYPE,
        /** Iceberg skips row groups as if their bounds were microseconds. No filter reaches into a list or map. */
        MILLISECONDS,
        HYBRID_CALENDAR
    }

    public HoodieException refusal(String file) {
        return switch (kind) {
            case TWO_LEVEL_LIST ->
                Refusal.TWO_LEVEL_LIST.of(
                        "%s stores %s as a two-level list, which Iceberg cannot read. %s, and without an option that asks for the legacy format. Or mirror to Delta only.",
                        file, column, Refusal.REWRITE);
            case FIELD_ID ->
                Refusal.FIELD_IDS.of(
                        "%s gives the column %s a field id, by which Iceberg would read it as another. %s, and with hoodie.parquet.field_id.write.enabled=false.",
                        file, column, Refusal.REWRITE);
            case OTHER_CASE ->
                Refusal.RENAMED_COLUMN.of("%s spells the column %s as %s. %s.", file, column, stored, Refusal.REWRITE);
            case NARROWER_TYPE, OTHER_TYPE ->
                Refusal.CHANGED_TYPE.of("%s stores the column %s as %s. %s.", file, column, stored, Refusal.REWRITE);
            case MILLISECONDS ->
                Refusal.COLUMN_TYPE.of(
                        "%s stores the column %s in milliseconds, and Iceberg would lose rows to a filter on it. Store it in microseconds, or mirror to Delta only.",
                        file, column);
            case HYBRID_CALENDAR ->
                Refusal.HYBRID_CALENDAR.of(
                        "%s may hold early dates of the Julian calendar in the column %s. %s, and with spark.sql.parquet.datetimeRebaseModeInWrite=CORRECTED.",
                        file, column, Refusal.REWRITE);
        };
    }
}
