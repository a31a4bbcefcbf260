package org.apache.hudi.dataframe.rows.schema;

import java.io.Serializable;
import java.util.function.Function;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;

/**
 * A function from one non-null Catalyst value to another, which generated code calls directly.
 *
 * <p>Implementations are deterministic and thread-safe, and compare by value so that Spark can share equal calls.
 * They travel with the plan by Java serialization.
 */
public interface RowFunction extends Function<Object, Object>, Serializable {
    /** The call as an expression, which is null exactly when the argument is. */
    default Expression call(Expression argument, DataType resultType) {
        Literal target = new Literal(this, new ObjectType(Function.class));
        return new Invoke(target, "apply", resultType, Scala.seqOf(argument), Scala.seqOf(), true, false, true);
    }
}
