package org.apache.hudi.dataframe.rows.keys;

import java.util.Arrays;
import java.util.List;
import org.apache.hudi.dataframe.reasons.Refusal;
import org.apache.hudi.dataframe.rows.schema.RowFunction;
import org.apache.hudi.index.bucket.BucketIdentifier;
import org.apache.hudi.keygen.KeyGenUtils;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataTypes;

/** The bucket of a record key under the simple bucket index. Like Hudi, it hashes values parsed from the key's text. */
public final class BucketExpression {
    private BucketExpression() {}

    public static Expression of(Expression recordKey, List<String> hashFields, int numBuckets) {
        if (numBuckets <= 0) {
            throw new IllegalArgumentException(Refusal.BAD_OPTION.message(
                    "Cannot hash keys into hoodie.bucket.index.num.buckets=" + numBuckets + ": it must be positive"));
        }
        return new Bucket(List.copyOf(hashFields), numBuckets).call(recordKey, DataTypes.IntegerType);
    }

    private record Bucket(List<String> hashFields, int count) implements RowFunction {
        /** Hudi's parser never ends on a last field that is not hashed and holds a colon. This one holds none. */
        private static final String CLOSING_FIELD = ",\0:";

        @Override
        public Integer apply(Object recordKey) {
            return BucketIdentifier.getBucketId(hashedValues(recordKey.toString()), count);
        }

        private List<String> hashedValues(String key) {
            boolean hashesAll = hashFields.isEmpty()
                    || (hashFields.size() == 1 && hashFields.get(0).isEmpty());
            boolean composite = key.indexOf(',') >= 0 && key.indexOf(':') >= 0;
            String closed = composite && !hashesAll ? key + CLOSING_FIELD : key;
            String[] values = KeyGenUtils.extractRecordKeysByFields(closed, hashFields);
            // The parser answers with its whole input when it finds no hashed field.
            return closed.equals(values[0]) ? List.of(key) : Arrays.asList(values);
        }
    }
}
