package org.apache.hudi.dataframe.parity.faults;

import java.io.File;
import java.io.IOException;
import java.util.function.Predicate;
import org.apache.hudi.dataframe.parity.faults.Events.Event;
import org.apache.hudi.dataframe.shim.Scala;
import org.apache.spark.SparkEnv;

/** What can go wrong within one JVM. Each strikes at one of the events that it suits. */
enum Fault {
    /** Before, while or after a task writes its file. */
    TASK_FAILS(Event::ofDataFile),
    /** Anywhere: the timeline, markers and the metadata table too. */
    STORAGE_FAILS_ONCE(Event::inStorage),
    STORAGE_FILLS_UP(Event::needsRoom),
    /** As storage sees it: no further change arrives, not even to clean up. */
    DRIVER_DIES(Event::inStorage),
    JOB_IS_CANCELLED(event -> !event.inStorage()),
    SHUFFLE_OUTPUT_IS_LOST(event -> !event.inStorage());

    @SuppressWarnings("ImmutableEnumChecker") // Stateless.
    private final Predicate<Event> suits;

    Fault(Predicate<Event> suits) {
        this.suits = suits;
    }

    boolean suits(Event event) {
        return suits.test(event);
    }

    /** A timeline server that cannot save a marker never answers, and the default is to wait five minutes. */
    String options() {
        return this == STORAGE_FAILS_ONCE || lasts() ? "hoodie.filesystem.view.remote.timeout.secs=2" : "";
    }

    boolean lasts() {
        return this == STORAGE_FILLS_UP || this == DRIVER_DIES;
    }

    void strike(Event event) throws IOException {
        switch (this) {
            case JOB_IS_CANCELLED -> FaultySpark.session().sparkContext().cancelAllJobs();
            case SHUFFLE_OUTPUT_IS_LOST ->
                Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
                        .filter(file -> file.getName().startsWith("shuffle_"))
                        .forEach(File::delete);
            default -> throw new IOException(this + " at " + event);
        }
    }
}
