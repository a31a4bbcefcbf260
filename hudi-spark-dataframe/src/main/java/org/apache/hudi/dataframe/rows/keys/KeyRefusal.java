package org.apache.hudi.dataframe.rows.keys;

import java.util.List;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a row for its key, in the legacy writer's words. Its argument is the text that some of them quote.
 *
 * @param closing what follows the quoted text; null where none is quoted
 */
record KeyRefusal(String opening, @Nullable String closing) implements RowFunction {
    static KeyRefusal blankValue(String field) {
        return new KeyRefusal("recordKey value: \"", "\" for field: \"" + field + "\" cannot be null or empty.");
    }

    static KeyRefusal blankValues(List<String> fields) {
        return new KeyRefusal(
                "recordKey values: \"", "\" for fields: " + fields + " cannot be entirely null or empty.");
    }

    static KeyRefusal missingField(String field) {
        return saying("Record key field '" + field + "' does not exist in the input record");
    }

    static KeyRefusal blankRowValues(List<String> fields) {
        return saying("All of the values for (" + fields + ") were either null or empty");
    }

    static KeyRefusal nullRowValue(String field) {
        return saying("Record key has to be non-null! Field: \"" + field + "\"");
    }

    static KeyRefusal emptyRowValue(String field) {
        return saying("Record key has to be non-empty string! Field: \"" + field + "\"");
    }

    private static KeyRefusal saying(String message) {
        return new KeyRefusal(message, null);
    }

    HoodieKeyException exception(Object text) {
        return new HoodieKeyException(Refusal.BAD_KEY.message(closing == null ? opening : opening + text + closing));
    }

    Expression raise(Expression text) {
        return call(Exprs.orElse(text, Exprs.text("null")), DataTypes.StringType);
    }

    @Override
    public Object apply(Object text) {
        throw exception(text);
    }

    @Override
    public String toString() {
        return "refuse_key";
    }
}
