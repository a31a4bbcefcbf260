package org.apache.hudi.dataframe.rows.keys;

import static org.apache.spark.sql.functions.concat;
import static org.apache.spark.sql.functions.date_trunc;
import static org.apache.spark.sql.functions.from_utc_timestamp;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.raise_error;
import static org.apache.spark.sql.functions.to_utc_timestamp;
import static org.apache.spark.sql.functions.when;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.avro.Schema;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Checks of partition values that need the rows, where a check of the finished paths comes too late or sees too little. */
public final class PartitionGuard {
    private PartitionGuard() {}

    /** Whether the table holds a partition. Asked in tasks, and only about a name with a fault. */
    public interface Stored extends Predicate<String>, Serializable {
        /** The folder of a name that is misplaced, or has a spare slash, may be that of another partition. */
        default boolean excuses(String name, PartitionNames.Fault fault) {
            return !fault.misplaced() && !List.of(name.split("/", -1)).contains("") && test(name);
        }
    }

    /** The partition fields, if other values of them always give another path. A formatted time does not. */
    public static Optional<List<String>> fieldsThatNamePaths(KeySettings settings) {
        if (settings.unsupported().isPresent()) {
            return Optional.empty();
        }
        List<PathSegment> segments = new PartitionPathFormat(settings).segments();
        return segments.stream().allMatch(PlainSegment.class::isInstance)
                ? Optional.of(segments.stream().map(PathSegment::field).toList())
                : Optional.empty();
    }

    /** For a write that Hudi runs: the same rows, which fail on a path that would not read back. */
    public static Dataset<Row> ofHudisWrite(Dataset<Row> rows, KeySettings settings, Stored stored) {
        if (settings.unsupported().isPresent()
                || !Set.of(KeySettings.Generator.SIMPLE, KeySettings.Generator.COMPLEX)
                        .contains(settings.generator())) {
            return rows;
        }
        PartitionPathFormat format = new PartitionPathFormat(settings);
        Set<String> named = format.segments().stream()
                .map(segment -> Fields.columnOf(segment.field()))
                .collect(Collectors.toSet());
        StructType columns = new StructType(Arrays.stream(rows.schema().fields())
                .filter(field -> named.contains(field.name()))
                .toArray(StructField[]::new));
        if (!columns.existsRecursively(
                type -> type.equals(DataTypes.StringType) || type.equals(DataTypes.TimestampType))) {
            return rows;
        }
        Schema schema = Schemas.avro(columns, "partition");
        Column path = withExactTimes(
                rows, settings, Catalyst.column(format.build(new Fields(schema, Columns.of(Catalyst.output(rows))))));
        PartitionNames names = new PartitionNames(settings, schema, true);
        Set<String> good = new HashSet<>();
        UDF1<String, Boolean> check = name -> {
            if (!good.contains(name)) {
                names.fault(name).filter(fault -> !stored.excuses(name, fault)).ifPresent(fault -> {
                    throw names.refusal(name, fault, "a new table");
                });
                good.add(name);
            }
            return true;
        };
        // Or Spark would move the check below a join or filter, to rows that are never written.
        return rows.where(
                functions.udf(check, DataTypes.BooleanType).asNondeterministic().apply(path));
    }

    /** SQL names a time's folder to the second in the JVM's zone, and Hudi reads the value back from it in the session's. */
    public static Column withExactTimes(Dataset<Row> rows, KeySettings settings, Column path) {
        if (!settings.viaSql()) {
            return path;
        }
        String writtenIn = ZoneId.systemDefault().getId();
        String readIn = rows.sparkSession().sessionState().conf().sessionLocalTimeZone();
        Column checked = path;
        for (PathSegment segment : new PartitionPathFormat(settings).segments()) {
            Optional<Column> time = Columns.path(Columns.of(Catalyst.output(rows)), segment.field())
                    .filter(value ->
                            segment instanceof PlainSegment && value.dataType().equals(DataTypes.TimestampType))
                    .map(Catalyst::column);
            if (time.isPresent()) {
                Column readBack =
                        to_utc_timestamp(from_utc_timestamp(date_trunc("second", time.get()), writtenIn), readIn);
                Column refusal = concat(
                        lit("Cannot write the time "),
                        time.get().cast(DataTypes.StringType),
                        lit(Refusal.UNREADABLE_PARTITION.message(" to partition column " + segment.field()
                                + ": it would read back as another. Cut it to whole seconds, and keep spark.sql.session.timeZone at the JVM's zone, "
                                + writtenIn + ".")));
                checked = when(readBack.notEqual(time.get()), raise_error(refusal))
                        .otherwise(checked);
            }
        }
        return checked;
    }
}
