package org.apache.hudi.dataframe.shim;

import java.util.Arrays;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds Spark 4's {@code VARIANT} by its name, since Spark 3 lacks the class. */
public final class Variants {
    private Variants() {}

    public static boolean occurIn(DataType type) {
        return type.existsRecursively(part -> part.typeName().equals("variant"));
    }

    /** Whether the column holds one inside a struct, array or map. Hudi's reader of Spark rows swaps the two halves of such a value. */
    public static boolean areNestedIn(DataType column) {
        return !column.typeName().equals("variant") && occurIn(column);
    }

    /** The words for a write that would depend on that reader. */
    public static String nestedRefusal(String column, String where) {
        return Refusal.NESTED_VARIANT.message(
                "Cannot use column " + column + " " + where
                        + ": Hudi misreads a VARIANT inside a struct, an array or a map. Give the VARIANT a column of its own. Nothing was written.");
    }

    /** Whether a struct is tagged as one, which is how Hudi takes them from Spark 3. */
    public static boolean areTaggedIn(DataType type) {
        return type.existsRecursively(part -> part instanceof StructType struct
                && Arrays.stream(struct.fields()).anyMatch(Variants::isTagged));
    }

    private static boolean isTagged(StructField field) {
        return field.dataType() instanceof StructType
                && field.metadata().contains("hudi_type")
                && field.metadata().getString("hudi_type").equalsIgnoreCase("variant");
    }
}
