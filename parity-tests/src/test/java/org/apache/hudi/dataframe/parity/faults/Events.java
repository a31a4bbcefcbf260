package org.apache.hudi.dataframe.parity.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** The points in a write at which a fault can strike: each change to storage, and each task's start. */
public final class Events implements SparkPlugin {
    enum Kind {
        TASK_START,
        CREATE,
        WRITE,
        CLOSE,
        RENAME,
        DELETE,
        /** A statement evaluates a function that a test has put into it. */
        EVALUATE
    }

    /** @param path of the file, or for a task the description of its job */
    record Event(Kind kind, String path) {
        boolean inStorage() {
            return kind != Kind.TASK_START && kind != Kind.EVALUATE;
        }

        boolean needsRoom() {
            return kind == Kind.CREATE || kind == Kind.WRITE;
        }

        boolean ofDataFile() {
            return (needsRoom() || kind == Kind.CLOSE) && Subject.isDataFile(path);
        }
    }

    /** Called in the thread that meets the event, which waits for it. */
    interface Listener {
        void at(Event event) throws IOException;
    }

    private static final AtomicInteger RUNNING_TASKS = new AtomicInteger();
    private static volatile Listener listener = event -> {};

    /** Runs an action, and listens until its last task has ended: a failed job's tasks can outlive it. */
    static Optional<Throwable> listen(Listener during, ThrowingCallable action) throws InterruptedException {
        listener = during;
        try {
            Throwable failure = catchThrowable(action);
            do {
                Thread.sleep(50);
            } while (RUNNING_TASKS.get() > 0);
            return Optional.ofNullable(failure);
        } finally {
            listener = event -> {};
        }
    }

    /** The events of work that nothing disturbs. */
    static List<Event> of(Work work) throws InterruptedException {
        List<Event> events = new CopyOnWriteArrayList<>();
        assertThat(listen(events::add, () -> work.run(FaultySpark.session()))).isEmpty();
        return events;
    }

    static void fire(Kind kind, Object path) throws IOException {
        listener.at(new Event(kind, path.toString()));
    }

    @Override
    public DriverPlugin driverPlugin() {
        return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
        return new ExecutorPlugin() {
            @Override
            public void onTaskStart() {
                RUNNING_TASKS.incrementAndGet();
                TaskContext.get()
                        .addTaskCompletionListener((TaskCompletionListener) task -> RUNNING_TASKS.decrementAndGet());
                try {
                    fire(Kind.TASK_START, String.valueOf(TaskContext.get().getLocalProperty("spark.job.description")));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        };
    }
}
