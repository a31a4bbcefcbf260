package org.apache.hudi.dataframe.benchmark;

import java.lang.management.ManagementFactory;

/** Progress lines on standard error, each with the time since the start. */
final class Progress {
    private Progress() {}

    static void say(String message) {
        long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1000;
        System.err.printf("[%d:%02d] %s%n", seconds / 60, seconds % 60, message);
    }
}
