package org.apache.hudi.dataframe.mirror.hooks;

import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.JavaConverters;
import scala.collection.immutable.Seq;

/** Runs the command below it, and then the sync. That is outside Hudi's client, so its failure cannot reach a commit. */
@SuppressWarnings("serial") // Never leaves the driver.
public final class FollowedCommand extends SparkPlan {
    private final SparkPlan command;
    private final Follower follower;
    private InternalRow @Nullable [] result;

    /** Public, since Spark copies a node as it would a case class. */
    public FollowedCommand(SparkPlan command, Follower follower) {
        this.command = command;
        this.follower = follower;
    }

    @Override
    public synchronized InternalRow[] executeCollect() {
        if (result == null) {
            result = follower.around(command::executeCollect);
        }
        return result;
    }

    /** A command keeps its result, and does not run again. */
    @Override
    public RDD<InternalRow> doExecute() {
        executeCollect();
        return command.execute();
    }

    @Override
    public String nodeName() {
        return "HoodieMirror";
    }

    @Override
    public Seq<Attribute> output() {
        return command.output().toList();
    }

    @Override
    @SuppressWarnings("deprecation") // Scala 2.12 lacks the successor of JavaConverters.
    public Seq<SparkPlan> children() {
        return JavaConverters.asScalaBuffer(List.of(command)).toList();
    }

    /** The signature in Scala 2.12. */
    @SuppressWarnings("MissingOverride")
    public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
        return new FollowedCommand(children.head(), follower);
    }

    /** The signature in Scala 2.13. */
    @SuppressWarnings("MissingOverride")
    public SparkPlan withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children) {
        return new FollowedCommand(children.head(), follower);
    }

    @Override
    public int productArity() {
        return 2;
    }

    @Override
    public Object productElement(int index) {
        return List.of(command, follower).get(index);
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof FollowedCommand;
    }
}
