package org.apache.hudi.dataframe.parity.model;

/** Hudi's table services, called as SQL procedures. They change no row. */
enum Service implements Step {
    COMPACTION(
            "run_compaction(op => 'run', table => '$table', options => 'hoodie.compact.inline.max.delta.commits=1')"),
    CLUSTERING("run_clustering(table => '$table', order => 'ts')"),
    CLEANING("run_clean(table => '$table', clean_policy => 'KEEP_LATEST_FILE_VERSIONS', file_versions_retained => 1)");

    private final String procedure;

    Service(String procedure) {
        this.procedure = procedure;
    }

    @Override
    public void apply(Model model) {}

    @Override
    public void run(Client client) {
        client.sql("CALL " + procedure);
    }

    @Override
    public boolean isHandedOver() {
        return true;
    }
}
