package org.apache.hudi.dataframe.shim;

import java.util.Iterator;
import org.apache.spark.Dependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

/** An RDD written in Java. */
@SuppressWarnings("serial") // Lives no longer than the job that ships it.
public abstract class JavaRdd<T> extends RDD<T> {
    protected JavaRdd(Dependency<?> input, Class<T> type) {
        super(input.rdd().context(), Scala.<Dependency<?>>seqOf(input), Scala.tag(type));
    }

    protected abstract Iterator<T> rows(Partition partition, TaskContext task);

    @Override
    public final scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
        return Scala.iterator(rows(partition, task));
    }
}
