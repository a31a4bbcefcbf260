package org.apache.hudi.dataframe.plan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieReaderContext;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.PartialUpdateAvroPayload;
import org.apache.hudi.common.model.debezium.PostgresDebeziumAvroPayload;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.PartialUpdateMode;
import org.apache.hudi.common.table.read.DeleteContext;
import org.apache.hudi.common.util.ConfigUtils;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.dataframe.rows.schema.Columns;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.hadoop.fs.HadoopFSUtils;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataTypes;

/** How two versions of a row combine, and what marks a row as a delete. */
public final class MergeRules implements Serializable {
    private static final long serialVersionUID = 1L;

    private final HoodieTableConfig tableConfig;
    private final TypedProperties props;
    private final RecordMergeMode mode;
    private final boolean folds;

    public MergeRules(HoodieWriteConfig config, HoodieTableConfig tableConfig) {
        this.tableConfig = tableConfig;
        this.props = TypedProperties.copy(ConfigUtils.getMergeProps(config.getProps(), tableConfig));
        // A write may name another payload class than its table, so Hudi is asked, not the table's config.
        this.mode = avroContext().getMergeMode();
        this.folds = usesPayload() || partialUpdateMode().isPresent();
    }

    /** Hudi's own view of these rules. It is for merging records, and cannot read files. */
    public HoodieReaderContext<IndexedRecord> avroContext() {
        HoodieReaderContext<IndexedRecord> context = new HoodieAvroReaderContext(
                HadoopFSUtils.getStorageConf(new Configuration(false)),
                tableConfig,
                Option.empty(),
                Option.empty(),
                props);
        context.initRecordMergerForIngestion(props);
        return context;
    }

    public TypedProperties props() {
        return props;
    }

    public Option<PartialUpdateMode> partialUpdateMode() {
        return tableConfig.getPartialUpdateMode();
    }

    /** Whether a payload class decides, which works on Avro records only. */
    public boolean usesPayload() {
        return mode == RecordMergeMode.CUSTOM;
    }

    /** Whether a delete with a lower ordering value is ignored, which most payload classes do not look at. */
    public boolean ordersDeletes() {
        return !usesPayload() || PartialUpdateAvroPayload.class.getName().equals(ConfigUtils.getPayloadClass(props));
    }

    /** Whether versions are folded into one row, instead of one of them winning whole. */
    public boolean folds() {
        return folds;
    }

    /** The text that stands in a row for a value that has not changed, if the table has one. */
    public Optional<String> unavailableValue() {
        if (usesPayload()) {
            return Optional.of(PostgresDebeziumAvroPayload.DEBEZIUM_TOASTED_VALUE)
                    .filter(value ->
                            PostgresDebeziumAvroPayload.class.getName().equals(ConfigUtils.getPayloadClass(props)));
        }
        return partialUpdateMode()
                .toJavaOptional()
                .filter(PartialUpdateMode.FILL_UNAVAILABLE::equals)
                .map(mode -> props.getProperty(HoodieTableConfig.RECORD_MERGE_PROPERTY_PREFIX
                        + HoodieTableConfig.PARTIAL_UPDATE_UNAVAILABLE_VALUE));
    }

    /** Empty when the later write always wins. */
    public List<String> orderingFields() {
        return HoodieRecordUtils.getOrderingFieldNames(mode, tableConfig);
    }

    /** A row's ordering value: one field, a struct of several, or null for none. */
    public Expression ordering(Function<String, Optional<Expression>> columns) {
        List<Expression> fields = new ArrayList<>();
        for (String field : orderingFields()) {
            fields.add(Columns.path(columns, field)
                    .orElseThrow(() -> new HoodieException("Cannot order rows by "
                            + HoodieTableConfig.ORDERING_FIELDS.key() + "=" + String.join(",", orderingFields())
                            + ": field '" + field + "' is not in the schema")));
        }
        if (fields.isEmpty()) {
            return new Literal(null, DataTypes.IntegerType);
        }
        return fields.size() == 1 ? fields.get(0) : Catalyst.struct(fields);
    }

    /** True for a row that asks for its key to be deleted; empty if no row of this schema can. */
    public Optional<Expression> deleteMarker(Function<String, Optional<Expression>> columns) {
        List<Expression> markers = new ArrayList<>();
        columns.apply(HoodieRecord.HOODIE_IS_DELETED_FIELD)
                .ifPresent(flag -> markers.add(new EqualNullSafe(flag, Literal.TrueLiteral())));
        Option<Pair<String, String>> custom =
                new DeleteContext(props, HoodieSchema.NULL_SCHEMA).getCustomDeleteMarkerKeyValue();
        if (custom.isPresent()) {
            Literal marker = Literal.create(custom.get().getRight(), DataTypes.StringType);
            Columns.path(columns, custom.get().getLeft())
                    .ifPresent(field -> markers.add(new EqualNullSafe(Catalyst.asString(field), marker)));
        }
        return markers.stream().reduce(Or::new);
    }
}
