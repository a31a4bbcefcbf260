package org.apache.hudi.dataframe.shim;

import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.json4s.JValue;
import scala.Enumeration;
import scala.Tuple2;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.List;
import scala.collection.immutable.Seq;

/** The part of {@link CommandNode} that has Scala 2.13's types. */
abstract class CommandNodeBase extends LogicalPlan implements RunnableCommand {
    /** Scala's way to initialize {@code nodePatterns}. */
    @Override
    public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
            Seq<Enumeration.Value> unused) {}

    /** Spark would pair the constructor's parameters with the elements of a case class. */
    @Override
    public List<Tuple2<String, JValue>> jsonFields() {
        return Scala.<Tuple2<String, JValue>>seqOf().toList();
    }

    @Override
    public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
        return children.isEmpty() ? this : withChild(children.head());
    }

    abstract LogicalPlan withChild(LogicalPlan child);
}
