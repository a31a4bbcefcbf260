package org.apache.hudi.dataframe.parity.model;

import java.util.List;

/** An upsert that asks for the newest table version, and so upgrades an older table. */
record Upgrade(@Override List<Cells> rows) implements Step {
    static final int NEWEST = 9;

    @Override
    public void apply(Model model) {
        model.upgrade(NEWEST);
        model.upsert(rows);
    }

    @Override
    public void run(Client client) {
        client.spark().conf().set(KnownFaults.CALENDAR_IN_READ, "CORRECTED");
        client.spark().conf().set(KnownFaults.CALENDAR_IN_WRITE, "CORRECTED");
        client.writer(client.frame(rows))
                .option("hoodie.write.table.version", NEWEST)
                .save();
    }

    @Override
    public String toString() {
        return "df.write UPSERT that upgrades the table";
    }
}
