package org.apache.hudi.dataframe.parity.model;

/** Hudi's cleaner, which keeps only the latest files. */
record Clean() implements Step {
    @Override
    public void apply(Model model) {}

    @Override
    public void run(Client client) {
        client.sql(
                "CALL run_clean(table => '$table', clean_policy => 'KEEP_LATEST_FILE_VERSIONS', file_versions_retained => 1)");
    }

    @Override
    public boolean isHandedOver() {
        return true;
    }

    @Override
    public String toString() {
        return "CALL run_clean";
    }
}
