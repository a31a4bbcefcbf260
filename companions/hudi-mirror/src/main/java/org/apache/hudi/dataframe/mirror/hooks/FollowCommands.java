package org.apache.hudi.dataframe.mirror.hooks;

import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;

/**
 * Has each of Hudi's commands end with a sync, where the mirror is on. A columnar rule is the last that an extension gets
 * to apply to a plan, so it makes no difference what other extensions there are, or in what order.
 */
public final class FollowCommands extends ColumnarRule {
    private final SparkSession spark;

    public FollowCommands(SparkSession spark) {
        this.spark = spark;
    }

    @Override
    public Rule<SparkPlan> postColumnarTransitions() {
        return new Rule<>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return command(plan)
                        .flatMap(new Commands(spark)::follower)
                        .<SparkPlan>map(follower -> new FollowedCommand(plan, follower))
                        .orElse(plan);
            }

            @Override
            public String ruleName() {
                return FollowCommands.class.getName();
            }
        };
    }

    private static Optional<LogicalPlan> command(SparkPlan plan) {
        if (plan instanceof ExecutedCommandExec leaf) {
            return Optional.of((LogicalPlan) leaf.cmd());
        }
        return plan instanceof DataWritingCommandExec write ? Optional.of((LogicalPlan) write.cmd()) : Optional.empty();
    }
}
