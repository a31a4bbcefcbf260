package org.apache.hudi.dataframe.rows.keys;

import static org.apache.hudi.dataframe.rows.keys.Exprs.text;

import java.util.ArrayList;
import java.util.List;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.keys.KeySettings.Generator;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.dataframe.shim.HudiTrait;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.keygen.KeyGenUtils;
import org.apache.hudi.keygen.KeyGenerator;
import org.apache.hudi.keygen.constant.KeyGeneratorOptions;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;

/** A record key made of fields: one bare value, or {@code field:value} pairs between commas. */
final class RecordKeyFormat {
    private final KeySettings settings;
    private final Generator generator;
    private final List<String> names;
    private final boolean pairs;
    private final boolean rowBased;

    RecordKeyFormat(KeySettings settings) {
        this.settings = settings;
        String option = settings.props().getString(KeyGeneratorOptions.RECORDKEY_FIELD_NAME.key());
        boolean custom = settings.generator() == Generator.CUSTOM;
        // The custom generator hands its keys to one of these two, and always as Avro records.
        int listed = HudiTrait.TRIMS_FIELD_LISTS.holds()
                ? KeyGenUtils.getRecordKeyFields(settings.props()).size()
                : option.split(",", 0).length;
        Generator delegate = listed == 1 ? Generator.SIMPLE : Generator.COMPLEX;
        this.generator = custom ? delegate : settings.generator();
        this.rowBased = settings.rowBased() && !custom;
        this.names = generator == Generator.SIMPLE || generator == Generator.TIMESTAMP
                ? List.of(option)
                : KeyGenUtils.getRecordKeyFields(settings.props());
        this.pairs = names.size() != 1
                || generator == Generator.GLOBAL_DELETE
                || (generator == Generator.COMPLEX
                        && KeyGenUtils.encodeSingleKeyFieldNameForComplexKeyGen(settings.props()));
    }

    List<String> columns() {
        return names.stream().map(Fields::columnOf).distinct().toList();
    }

    /** Fails as the legacy writer would on the first row, if a key field is missing. */
    void requireFields(Fields fields) {
        for (String name : names) {
            if (fields.find(name).isPresent()) {
                continue;
            }
            if (rowBased) {
                throw new HoodieException(Refusal.BAD_KEY.message(
                        "Failed to resolve nested field-paths: no record key field '" + name + "'"));
            }
            throw (pairs ? KeyRefusal.missingField(name) : KeyRefusal.blankValue(name)).exception("null");
        }
    }

    Expression build(Fields fields) {
        List<Part> parts = names.stream().map(name -> part(fields, name)).toList();
        boolean toleratesBlanks = generator == Generator.COMPLEX || generator == Generator.GLOBAL_DELETE;
        if (rowBased && !toleratesBlanks) {
            List<Expression> values = parts.stream().map(this::requiredInRow).toList();
            return pairs ? join(values) : values.get(0);
        }
        if (!pairs) {
            Part part = parts.get(0);
            return part.orRefuse(rowBased ? KeyRefusal.blankRowValues(names) : KeyRefusal.blankValue(part.name()));
        }
        Expression key = join(parts.stream().map(this::orPlaceholder).toList());
        Expression allBlank = parts.stream().map(Part::isBlank).reduce(And::new).orElse(Literal.TrueLiteral());
        KeyRefusal refusal = rowBased ? KeyRefusal.blankRowValues(names) : KeyRefusal.blankValues(names);
        return new If(allBlank, refusal.raise(key), key);
    }

    private Part part(Fields fields, String name) {
        Expression value = fields.find(name).orElse(null);
        if (value == null) {
            Expression nothing = new Literal(null, DataTypes.StringType);
            return new Part(name, nothing, nothing, Literal.TrueLiteral());
        }
        FieldReader reader = FieldReader.of(
                value.dataType(), fields.schemaOf(name, value.dataType()), rowBased, settings.consistentTimestamps());
        Expression unreachable = value instanceof GetStructField member && name.contains(".")
                ? new IsNull(member.child())
                : Literal.FalseLiteral();
        return new Part(name, value, KeyText.of(viaExternalRow(value), reader), unreachable);
    }

    /** The custom generator turns a Spark row into a {@code Row} first, which moves days that the old calendar lacks. */
    private Expression viaExternalRow(Expression value) {
        DataType type = value.dataType();
        boolean moves = settings.rowBased()
                && !rowBased
                && type.existsRecursively(part -> part instanceof DateType || part instanceof TimestampType);
        return moves ? new RoundTrip(type).call(value, type) : value;
    }

    private record RoundTrip(DataType type) implements RowFunction {
        @Override
        public Object apply(Object value) {
            return CatalystTypeConverters.createToCatalystConverter(type)
                    .apply(CatalystTypeConverters.convertToScala(value, type));
        }
    }

    private Expression requiredInRow(Part part) {
        KeyRefusal ifNull = KeyRefusal.nullRowValue(part.name());
        KeyRefusal ifEmpty = generator == Generator.SIMPLE ? KeyRefusal.emptyRowValue(part.name()) : ifNull;
        return new If(new IsNull(part.value()), ifNull.raise(part.text()), part.orRefuse(ifEmpty));
    }

    private Expression orPlaceholder(Part part) {
        Expression ifNull = text(KeyGenerator.NULL_RECORDKEY_PLACEHOLDER);
        if (!rowBased && !part.unreachable().equals(Literal.FalseLiteral())) {
            ifNull = new If(
                    part.unreachable(), KeyRefusal.missingField(part.name()).raise(part.text()), ifNull);
        }
        Expression placeholder =
                new If(new IsNull(part.value()), ifNull, text(KeyGenerator.EMPTY_RECORDKEY_PLACEHOLDER));
        return new If(part.isBlank(), placeholder, part.text());
    }

    private Expression join(List<Expression> values) {
        List<Expression> pieces = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            pieces.add(text((i == 0 ? "" : ",") + names.get(i) + ":"));
            pieces.add(values.get(i));
        }
        return Exprs.concat(pieces);
    }

    /** A key field. It is unreachable when missing or inside a null struct, which Hudi tells from a null value. */
    private record Part(String name, Expression value, Expression text, Expression unreachable) {
        Expression isBlank() {
            return KeyText.isBlank(value);
        }

        Expression orRefuse(KeyRefusal refusal) {
            return new If(isBlank(), refusal.raise(text), text);
        }
    }
}
