package org.apache.hudi.dataframe.rows.keys;

import static org.apache.hudi.dataframe.rows.keys.Options.CONSISTENT;
import static org.apache.hudi.dataframe.rows.keys.Options.ENCODE;
import static org.apache.hudi.dataframe.rows.keys.Options.GENERATOR;
import static org.apache.hudi.dataframe.rows.keys.Options.HIVE;
import static org.apache.hudi.dataframe.rows.keys.Options.KEY;
import static org.apache.hudi.dataframe.rows.keys.Options.MERGER;
import static org.apache.hudi.dataframe.rows.keys.Options.PARTITION;
import static org.apache.hudi.dataframe.rows.keys.Options.SLASH;
import static org.apache.hudi.dataframe.rows.keys.Options.SPARK_MERGER;
import static org.apache.hudi.dataframe.rows.keys.Options.SQL_GENERATOR;
import static org.apache.hudi.dataframe.rows.keys.Options.SQL_ORIGIN;
import static org.apache.hudi.dataframe.rows.keys.Options.TIME;
import static org.apache.hudi.dataframe.rows.keys.Options.props;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.hudi.dataframe.reasons.Fallback;
import org.apache.hudi.dataframe.reasons.Reason;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.WriterSchemaProjection;
import org.apache.hudi.dataframe.shim.Catalyst;
import org.apache.hudi.dataframe.shim.HudiLine;
import org.apache.hudi.dataframe.shim.Schemas;
import org.apache.hudi.exception.HoodieKeyException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

class KeyExpressionsTest {
    private static final Schema SCHEMA =
            schemaOf(StructType.fromDDL("id int, p string, at timestamp, item struct<code:string>"));

    @Test
    void compositeKeyMarksNullAndEmptyParts() {
        Dataset<Row> rows = rows(
                "array('s', 's', null, '')[id] as shop",
                "named_struct('code', array(null, '', 'c', 'c')[id]) as item",
                "array('in/out', '5% off', '', null)[id] as p");
        assertThat(keysAndPaths(rows, props(KEY, "shop,item.code", PARTITION, "p", HIVE, "true", ENCODE, "true")))
                .containsExactly(
                        "shop:s,item.code:__null__ p=in%2Fout",
                        "shop:s,item.code:__empty__ p=5%25 off",
                        "shop:__null__,item.code:c p=__HIVE_DEFAULT_PARTITION__",
                        "shop:__empty__,item.code:c p=__HIVE_DEFAULT_PARTITION__");
    }

    @Test
    void generatedKeysNumberTheRowsOfEachPartition() {
        Dataset<Row> rows = rows("array(1735578000000, 1710061200000, -1, null)[id] as at");
        TypedProperties props = props(
                GENERATOR,
                "org.apache.hudi.keygen.TimestampBasedKeyGenerator",
                PARTITION,
                "at",
                TIME + "timestamp.type",
                "EPOCHMILLISECONDS",
                TIME + "output.dateformat",
                "YYYY-MM-dd hh",
                TIME + "timezone",
                "America/Denver");
        assertThat(keys(props, schemaOf(rows.schema())).generatesKeys()).isTrue();
        assertThat(keysAndPaths(rows, props))
                .containsExactly(
                        "007_0_0 2024-12-30 10",
                        "007_0_1 2024-03-10 03",
                        "007_1_0 1969-12-31 04",
                        "007_1_1 1969-12-31 05");
    }

    @Test
    void nullKeyFailsTheJobAndNamesItsField() {
        Dataset<Row> rows = rows("nullif(id, 3) as k");
        assertThatThrownBy(() -> keysAndPaths(rows, props(KEY, "k")))
                .rootCause()
                .isInstanceOf(HoodieKeyException.class)
                .hasMessage(
                        Refusal.BAD_KEY.message("recordKey value: \"null\" for field: \"k\" cannot be null or empty."));
    }

    @Test
    void missingKeyFieldFailsBeforeAnyJob() {
        for (String field : List.of("absent", "item.absent", "ID", "p.code")) {
            assertThatThrownBy(() -> keys(props(KEY, field), SCHEMA))
                    .isInstanceOf(HoodieKeyException.class)
                    .hasMessage(Refusal.BAD_KEY.message(
                            "recordKey value: \"null\" for field: \"" + field + "\" cannot be null or empty."));
            assertThatThrownBy(() -> keys(props(KEY, "id," + field), SCHEMA))
                    .isInstanceOf(HoodieKeyException.class)
                    .hasMessage(Refusal.BAD_KEY.message(
                            "Record key field '" + field + "' does not exist in the input record"));
        }
    }

    @Test
    void missingPartitionFieldOfSparkRecordsFailsBeforeAnyJob() {
        assertThatThrownBy(() -> keys(props(KEY, "id", PARTITION, "absent", MERGER, SPARK_MERGER), SCHEMA))
                .hasMessageContainingAll(Refusal.BAD_PARTITION_FIELD.tag(), "'absent'");
    }

    @Test
    void badOptionsFailAsInHudi() {
        assertThatThrownBy(() -> keys(
                        props(GENERATOR, "org.apache.hudi.keygen.SimpleKeyGenerator", KEY, "id", PARTITION, "p,at"),
                        SCHEMA))
                .hasRootCauseMessage("Single partition-path field is expected; provided (p,at)");
        assertThatThrownBy(() -> keys(props(KEY, "id", PARTITION, "at:DUMMY"), SCHEMA))
                .hasMessageContaining("Unable to instantiate class org.apache.hudi.keygen.CustomKeyGenerator");
    }

    @Test
    void namesTheOptionThatRulesOutNativeKeys() {
        assertThat(unsupported(props(KEY, "id", PARTITION, "p"))).isEmpty();
        assertThat(unsupported(props(GENERATOR, "com.example.Keys")))
                .contains(Fallback.KEY_GENERATOR.of(GENERATOR + "=com.example.Keys"));
        assertThat(unsupported(props(GENERATOR, SQL_GENERATOR, SQL_ORIGIN, "com.example.Keys")))
                .contains(Fallback.KEY_GENERATOR.of(SQL_ORIGIN + "=com.example.Keys"));
        assertThat(unsupported(props(KEY, "id", PARTITION, "p", SLASH, "true", MERGER, SPARK_MERGER)))
                .isEqualTo(HudiLine.SLASHED_DATES.map(option -> Fallback.AVRO_ONLY_KEYS.of(SLASH + "=true")));
    }

    @Test
    void timestampKeyFollowsTheUsersOptions() {
        assertThat(keyOfTimestamp(props(KEY, "at"))).isEqualTo("1935817689120000");
        String text = new java.sql.Timestamp(1935817689120L).toString();
        assertThat(keyOfTimestamp(props(KEY, "at", CONSISTENT, "true"))).isEqualTo(text);
        assertThat(keyOfTimestamp(props(KEY, "at", MERGER, SPARK_MERGER))).isEqualTo(text);
        assertThat(keyOfTimestamp(
                        props(KEY, "at", MERGER, SPARK_MERGER, "hoodie.datasource.write.operation", "delete")))
                .isEqualTo("1935817689120000");
    }

    @Test
    void keyIsRecomputedFromBoundColumns() {
        KeyExpressions keys = keys(props(KEY, "item.code,id"), SCHEMA);
        assertThat(keys.keyColumns()).containsExactly("item", "id");
        Expression key = keys.recordKey(name -> name.equals("id")
                ? new BoundReference(0, DataTypes.IntegerType, true)
                : new BoundReference(1, StructType.fromDDL("code string"), true));
        GenericInternalRow item = new GenericInternalRow(new Object[] {UTF8String.fromString("c")});
        assertThat(key.eval(new GenericInternalRow(new Object[] {7, item}))).hasToString("item.code:c,id:7");
    }

    @Test
    void repeatedCallsGiveExpressionsThatSparkCanShare() {
        Dataset<Row> rows = rows("id", "string(id) as p", "date'2024-01-02' as d");
        KeyExpressions keys = keys(props(KEY, "d,p", PARTITION, "p,d"), schemaOf(rows.schema()));
        assertThat(Catalyst.expression(keys.recordKey(rows, "1"))
                        .semanticEquals(Catalyst.expression(keys.recordKey(rows, "1"))))
                .isTrue();
        assertThat(Catalyst.expression(keys.partitionPath(rows))
                        .semanticEquals(Catalyst.expression(keys.partitionPath(rows))))
                .isTrue();
    }

    private static String keyOfTimestamp(TypedProperties props) {
        return keys(props, SCHEMA)
                .recordKey(name -> new BoundReference(0, DataTypes.TimestampType, true))
                .eval(new GenericInternalRow(new Object[] {1935817689120000L}))
                .toString();
    }

    private static Dataset<Row> rows(String... columns) {
        return TestSpark.session().range(0, 4, 1, 2).selectExpr("int(id) as id").selectExpr(columns);
    }

    private static KeyExpressions keys(TypedProperties props, Schema schema) {
        return KeyExpressions.of(new KeySettings(props), schema);
    }

    private static Optional<Reason> unsupported(TypedProperties props) {
        return new KeySettings(props).unsupported();
    }

    private static List<String> keysAndPaths(Dataset<Row> input, TypedProperties props) {
        Schema schema = schemaOf(input.schema());
        Dataset<Row> rows =
                input.select(WriterSchemaProjection.columns(input, schema).toArray(Column[]::new));
        KeyExpressions keys = keys(props, schema);
        Dataset<Row> keyed = rows.select(
                keys.recordKey(rows, "007").as("key"), keys.partitionPath(rows).as("path"));
        assertThat(keyed.schema().fields()).noneMatch(field -> field.nullable());
        assertThat(keyed.queryExecution().executedPlan().toString()).startsWith("*(1) Project");
        return keyed.collectAsList().stream().map(row -> row.mkString(" ")).toList();
    }

    private static Schema schemaOf(StructType type) {
        return Schemas.avro(type, "row");
    }
}
