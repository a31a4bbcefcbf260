package org.apache.hudi.dataframe.rows.schema;

import java.util.List;
import java.util.function.Function;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection;

/** Evaluates an expression without a Spark job. */
public final class Projections {
    private Projections() {}

    /** The expression as an executor receives it: once interpreted, and once as generated code. */
    public static List<Function<InternalRow, Object>> of(Expression expression, List<Attribute> input) {
        if (!expression.resolved() || expression.exists(node -> node instanceof CodegenFallback)) {
            throw new AssertionError("Not resolved, or not generated code: " + expression);
        }
        Expression bound = BindReferences.bindReference(
                expression,
                org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(input)),
                false);
        Expression shipped = (Expression) SerializationUtils.clone((java.io.Serializable) bound);
        UnsafeProjection generated = GenerateUnsafeProjection.generate(Scala.seqOf(shipped), true);
        return List.of(bound::eval, row -> generated.apply(row).get(0, expression.dataType()));
    }
}
