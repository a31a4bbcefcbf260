package org.apache.hudi.dataframe.rehearsal;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.unsafe.types.UTF8String;
import scala.Option;

/** The cells of one column of a text file, in which an empty cell stands for null. */
record TextColumn(String name, List<String> cells) {
    /** No leading zeros, which would make {@code 007} and {@code 7} one key. */
    private static final String DIGITS = "-?(0|[1-9]\\d{0,17})";

    private static final Pattern WHOLE = Pattern.compile(DIGITS);
    private static final Pattern FRACTION = Pattern.compile(DIGITS + "(\\.\\d+)?([eE][-+]?\\d+)?");
    private static final Pattern COMMA_FRACTION = Pattern.compile(DIGITS + "(,\\d+)?");
    private static final Pattern MAYBE_THOUSANDS = Pattern.compile("-?\\d+|-?[1-9]\\d{0,2},\\d{3}");
    private static final Pattern BOOLEAN = Pattern.compile("(?i)true|false");
    private static final Pattern STARTS_WITH_DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?([ T].*)?");

    /** The narrowest type that holds every cell. */
    DataType inferredType() {
        if (cells.stream().allMatch(String::isEmpty)) {
            return DataTypes.StringType;
        } else if (allMatch(WHOLE)) {
            return DataTypes.LongType;
        } else if (allMatch(FRACTION) || hasDecimalCommas()) {
            return DataTypes.DoubleType;
        }
        return allMatch(BOOLEAN) ? DataTypes.BooleanType : DataTypes.StringType;
    }

    /** The cells, spelled so that Spark's cast to the type is exact. Fails for the first cell that has no such spelling. */
    List<String> spelledFor(DataType type, SavedText file) {
        List<String> spelled = respelled(type);
        Cast cast =
                new Cast(new BoundReference(0, DataTypes.StringType, false), type, Option.apply("UTC"), EvalMode.TRY());
        if (cast.checkInputDataTypes().isFailure()) {
            throw file.fault("column '%s' is %s in the table, which text cannot give. Use JSON or Parquet."
                    .formatted(name, type.catalogString()));
        }
        for (int row = 0; row < spelled.size(); row++) {
            String cell = spelled.get(row);
            Optional<String> fault = cell.isEmpty() ? Optional.empty() : fault(cell, cast);
            if (fault.isPresent()) {
                throw file.fault("'%s' in row %d of column '%s' is not %s: %s."
                        .formatted(cells.get(row), row + 1, name, type.catalogString(), fault.get()));
            }
        }
        return spelled;
    }

    private List<String> respelled(DataType type) {
        if (type instanceof IntegralType) {
            // As pandas saves the whole numbers of a column that has nulls.
            return cells.stream()
                    .map(cell -> cell.endsWith(".0") && cell.length() > 2 ? cell.substring(0, cell.length() - 2) : cell)
                    .toList();
        }
        return type instanceof FractionalType && hasDecimalCommas()
                ? cells.stream().map(cell -> cell.replace(',', '.')).toList()
                : cells;
    }

    private static Optional<String> fault(String cell, Cast cast) {
        boolean casts = cast.eval(new GenericInternalRow(new Object[] {UTF8String.fromString(cell)})) != null;
        if (cast.dataType() instanceof DatetimeType) {
            // Spark would read a spreadsheet's day number, such as 45000, as a year.
            return casts && STARTS_WITH_DATE.matcher(cell).matches()
                    ? Optional.empty()
                    : Optional.of("write it as 2024-01-31 or 2024-01-31 13:45:00");
        }
        if (!casts) {
            return Optional.of("write a plain value that fits the type, without units or thousands separators");
        }
        if (cast.dataType() instanceof DecimalType decimal
                && new BigDecimal(cell.strip()).stripTrailingZeros().scale() > decimal.scale()) {
            return Optional.of("it has too many decimal places");
        }
        return Optional.empty();
    }

    /** 1,5 can only be a fraction, and then so is 1,500 in the same column. */
    private boolean hasDecimalCommas() {
        return allMatch(COMMA_FRACTION) && !allMatch(MAYBE_THOUSANDS);
    }

    private boolean allMatch(Pattern pattern) {
        return cells.stream()
                .allMatch(cell -> cell.isEmpty() || pattern.matcher(cell).matches());
    }
}
