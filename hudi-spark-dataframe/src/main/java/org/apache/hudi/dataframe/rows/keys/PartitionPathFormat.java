package org.apache.hudi.dataframe.rows.keys;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.keygen.CustomAvroKeyGenerator;
import org.apache.hudi.keygen.CustomAvroKeyGenerator.PartitionKeyType;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** A partition path: one segment for each partition field, between slashes. */
final class PartitionPathFormat {
    private final KeySettings settings;
    private final List<PathSegment> segments;

    PartitionPathFormat(KeySettings settings) {
        this.settings = settings;
        String option = settings.props().getString(KeyGeneratorOptions.PARTITIONPATH_FIELD_NAME.key(), "");
        List<String> listed = Arrays.stream(option.split(",", -1))
                .map(String::trim)
                .filter(name -> !name.isEmpty())
                .toList();
        this.segments = switch (settings.generator()) {
            case SIMPLE -> List.of(plain(option, true));
            case COMPLEX ->
                listed.stream().map(name -> plain(name, listed.size() == 1)).toList();
            case TIMESTAMP -> List.of(TimestampSegment.of(option, settings));
            case CUSTOM -> listed.stream().map(this::typed).toList();
            case NON_PARTITIONED, GLOBAL_DELETE -> List.of();
        };
    }

    List<PathSegment> segments() {
        return segments;
    }

    private PathSegment plain(String name, boolean maySlash) {
        boolean slashed = maySlash && settings.slashedDates() && !settings.rowBased();
        return new PlainSegment(name, settings.hiveStyle(), settings.urlEncoded(), slashed);
    }

    private PathSegment typed(String nameAndType) {
        Pair<String, Option<PartitionKeyType>> field = CustomAvroKeyGenerator.getPartitionFieldAndKeyType(nameAndType);
        return field.getRight().get() == PartitionKeyType.TIMESTAMP
                ? TimestampSegment.of(field.getLeft(), settings)
                : plain(field.getLeft(), true);
    }

    /** Legacy refuses a Spark row that lacks a partition field. In an Avro record, the field counts as null. */
    void requireFields(Fields fields) {
        for (PathSegment segment : segments) {
            if (settings.rowBased() && fields.find(segment.field()).isEmpty()) {
                throw new HoodieException(Refusal.BAD_PARTITION_FIELD.message(
                        "Failed to resolve nested partition field '" + segment.field() + "'"));
            }
        }
    }

    Expression build(Fields fields) {
        List<Expression> pieces = new ArrayList<>();
        for (PathSegment segment : segments) {
            if (!pieces.isEmpty()) {
                pieces.add(Exprs.text("/"));
            }
            pieces.add(build(segment, fields));
        }
        Expression path = Exprs.concat(pieces);
        return settings.viaSql() ? SqlPartitionPath.rewrite(path, settings) : path;
    }

    private Expression build(PathSegment segment, Fields fields) {
        // A call that Spark folds to a constant. If it fails, that is only the concern of a row that needs it.
        Expression ifNull = new OfNull(segment).call(Exprs.text(""), DataTypes.StringType);
        Optional<Expression> found =
                fields.find(segment.field()).filter(value -> !value.dataType().equals(DataTypes.NullType));
        if (found.isEmpty()) {
            return ifNull;
        }
        Expression value = found.get();
        FieldReader reader = FieldReader.of(
                value.dataType(),
                fields.schemaOf(segment.field(), value.dataType()),
                settings.rowBased(),
                settings.consistentTimestamps());
        return Exprs.orElse(CachedText.of(value, new OfValue(segment, reader)), ifNull);
    }

    private record OfValue(PathSegment segment, FieldReader reader) implements CachedText.Format {
        @Override
        public String text(Object value) {
            return segment.text(reader.read(value));
        }

        @Override
        public String toString() {
            return "partition_path";
        }
    }

    private record OfNull(PathSegment segment) implements RowFunction {
        @Override
        public UTF8String apply(Object unused) {
            return UTF8String.fromString(segment.text(null));
        }

        @Override
        public String toString() {
            return "default_partition_path";
        }
    }
}
