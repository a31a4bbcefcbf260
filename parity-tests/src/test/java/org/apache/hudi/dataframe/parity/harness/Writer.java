package org.apache.hudi.dataframe.parity.harness;

/** Who performs a step. */
enum Writer {
    LEGACY(false, "fail"),
    NATIVE(true, "fail"),
    /** The native path switched on for a write that it must pass to Hudi. */
    FALLBACK(true, "legacy");

    private final String options;

    Writer(boolean enabled, String fallback) {
        this.options = Options.WRITE + "dataframe.path.enable=" + enabled + ";" + Options.WRITE + "dataframe.fallback="
                + fallback + ";";
    }

    String options() {
        return options;
    }
}
