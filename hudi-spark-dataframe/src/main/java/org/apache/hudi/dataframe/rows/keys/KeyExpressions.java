package org.apache.hudi.dataframe.rows.keys;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieNotSupportedException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MonotonicallyIncreasingID;
import org.apache.spark.sql.catalyst.expressions.SparkPartitionID;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Record keys and partition paths as Catalyst expressions, byte for byte those of the legacy writer. An instance stays
 * on the driver; its expressions travel by Java serialization.
 */
public final class KeyExpressions {

    private final KeySettings settings;
    private final Schema writerSchema;
    private final @Nullable RecordKeyFormat key;
    private final PartitionPathFormat path;

    private KeyExpressions(KeySettings settings, Schema writerSchema) {
        this.settings = settings;
        this.writerSchema = writerSchema;
        this.key = settings.generatesKeys() ? null : new RecordKeyFormat(settings);
        this.path = new PartitionPathFormat(settings);
    }

    /** Fails with the legacy writer's exception if an option is bad, or a field is missing that every row needs. */
    public static KeyExpressions of(KeySettings settings, Schema writerSchema) {
        settings.unsupported().ifPresent(option -> {
            throw new HoodieNotSupportedException("Cannot build keys as expressions with " + option);
        });
        settings.validate();
        KeyExpressions keys = new KeyExpressions(settings, writerSchema);
        keys.fields(Catalyst.attributes(Schemas.sparkRow(writerSchema)));
        return keys;
    }

    /** A non-null string. Generated keys number the rows of each Spark partition, so ask before any shuffle. */
    public Column recordKey(Dataset<Row> rows, String instantTime) {
        Fields fields = fields(Catalyst.output(rows));
        Expression built = key == null ? generatedKey(instantTime) : key.build(fields);
        return Catalyst.column(storedOr(HoodieRecord.RECORD_KEY_METADATA_FIELD, fields, built));
    }

    /** A non-null string. */
    public Column partitionPath(Dataset<Row> rows) {
        Fields fields = fields(Catalyst.output(rows));
        return Catalyst.column(storedOr(HoodieRecord.PARTITION_PATH_METADATA_FIELD, fields, path.build(fields)));
    }

    /** The record key over resolved or bound columns. The function is asked only for {@link #keyColumns}. */
    public Expression recordKey(Function<String, Expression> column) {
        if (key == null) {
            throw new IllegalStateException("Cannot recompute generated record keys from a row's columns");
        }
        List<String> known = keyColumns();
        Fields fields = new Fields(
                writerSchema, name -> known.contains(name) ? Optional.of(column.apply(name)) : Optional.empty());
        return storedOr(HoodieRecord.RECORD_KEY_METADATA_FIELD, fields, key.build(fields));
    }

    /** The partition path over resolved columns. */
    public Expression partitionPath(Function<String, Optional<Expression>> columns) {
        return path.build(new Fields(writerSchema, columns));
    }

    /** The top-level columns that the record key is read from. */
    public List<String> keyColumns() {
        List<String> columns = new ArrayList<>(key == null ? List.of() : key.columns());
        if (settings.viaMergeInto()) {
            columns.add(HoodieRecord.RECORD_KEY_METADATA_FIELD);
            columns.removeIf(name -> writerSchema.getField(name) == null);
        }
        return columns;
    }

    public boolean generatesKeys() {
        return key == null;
    }

    private Fields fields(List<Attribute> columns) {
        Fields fields = new Fields(writerSchema, Columns.of(columns));
        // The matched rows of a MERGE INTO bring their keys along, and need none of the fields.
        if (!settings.viaMergeInto()) {
            if (key != null) {
                key.requireFields(fields);
            }
            path.requireFields(fields);
        }
        return fields;
    }

    private Expression storedOr(String metaField, Fields fields, Expression built) {
        Optional<Expression> stored = settings.viaMergeInto() ? fields.find(metaField) : Optional.empty();
        Expression value = stored.map(column -> Exprs.orElse(KeyText.of(column, FieldReader.Scalar.PLAIN), built))
                .orElse(built);
        return value.nullable() ? new KnownNotNull(value) : value;
    }

    private static Expression generatedKey(String instantTime) {
        Expression rowNumber = new BitwiseAnd(
                new MonotonicallyIncreasingID(), new Literal(Catalyst.ROW_NUMBER_MASK, DataTypes.LongType));
        return Exprs.concat(List.of(
                Exprs.text(instantTime + "_"),
                Exprs.castToText(new SparkPartitionID()),
                Exprs.text("_"),
                Exprs.castToText(rowNumber)));
    }
}
