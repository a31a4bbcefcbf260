package org.apache.hudi.dataframe.rows.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.Projections;
import org.apache.hudi.dataframe.rows.schema.RandomValues;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

class BucketExpressionTest {
    private static final List<Attribute> KEY = Scala.list(DataTypeUtils.toAttributes(StructType.fromDDL("k string")));

    @Example
    void hashesWhatHudiParsesAndEndsOnAColonInTheLastField() {
        List<String> keys =
                List.of("dock:n,slot:1", "dock:::,slot:1", "dock:e,w,slot:1", "dock:s,e:w,slot:1", "dock:n,slot:08:30");
        for (Function<InternalRow, Object> bucket : buckets(List.of("dock"), 7)) {
            assertThat(keys.stream().map(key -> bucket.apply(row(key)))).containsExactly(1, 4, 1, 6, 1);
        }
    }

    @Example
    void refusesANumberOfBucketsThatIsNotPositive() {
        assertThatThrownBy(() -> buckets(List.of("a"), 0))
                .hasMessageContainingAll(Refusal.BAD_OPTION.tag(), "hoodie.bucket.index.num.buckets=0");
    }

    @Property(seed = "1", tries = 50)
    void equalsHudiWhereverHudiEnds(@ForAll Random random) {
        RandomValues values = new RandomValues(random);
        List<String> fields = values.oneOf(List.of(
                List.of(), List.of(""), List.of("a"), List.of("b"), List.of("c"), List.of("c", "a"), List.of("z")));
        int count = 1 + random.nextInt(1000);
        var buckets = buckets(fields, count);
        for (int i = 0; i < 2500; i++) {
            String key = random.nextInt(4) == 0
                    ? values.text() + values.text()
                    : "a:" + values.text() + ",b:" + values.oneOf(List.of(values.text(), "__empty__")) + ",c:"
                            + values.text();
            List<Object> actual =
                    buckets.stream().map(bucket -> bucket.apply(row(key))).toList();
            if (hudiEnds(key, fields)) {
                int expected = BucketIdentifier.getBucketId(key, fields, count);
                assertThat(actual).as("%s by %s", key, fields).isEqualTo(List.of(expected, expected));
            }
        }
    }

    /** Hudi loops when its last field is not hashed and a second colon follows with no comma before it. */
    private static boolean hudiEnds(String key, List<String> fields) {
        String last = key.substring(key.lastIndexOf(',', key.lastIndexOf(':')) + 1);
        return fields.isEmpty()
                || fields.equals(List.of(""))
                || !key.contains(",")
                || last.indexOf(':') == last.lastIndexOf(':')
                || (key.startsWith("a:") && last.startsWith("c:") && fields.contains("c"));
    }

    private static List<Function<InternalRow, Object>> buckets(List<String> fields, int count) {
        return Projections.of(BucketExpression.of(KEY.get(0), fields, count), KEY);
    }

    private static InternalRow row(String key) {
        return new GenericInternalRow(new Object[] {UTF8String.fromString(key)});
    }
}
