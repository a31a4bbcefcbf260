package org.apache.hudi.dataframe.mirror.sync;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hudi.common.util.CollectionUtils;
import org.apache.hudi.dataframe.mirror.commit.Target;
import org.apache.hudi.dataframe.mirror.commit.Update;
import org.apache.hudi.dataframe.mirror.commit.Watermark;
import org.apache.hudi.dataframe.mirror.footer.Flaw;
import org.apache.hudi.dataframe.mirror.footer.Footer;
import org.apache.hudi.dataframe.mirror.footer.Footers;
import org.apache.hudi.dataframe.mirror.table.Columns;
import org.apache.hudi.dataframe.mirror.table.Position;
import org.apache.hudi.dataframe.mirror.table.Refusal;
import org.apache.hudi.dataframe.mirror.table.Snapshot;
import org.apache.spark.sql.types.StructType;

/**
 * Works out how one mirror differs from the Hudi table, and commits that.
 *
 * @param watermark absent if nothing that the mirror holds can be trusted
 */
record CatchUp(Format format, Target target, MirrorOptions options, Optional<Watermark> watermark) {
    static CatchUp of(Format format, Target target, MirrorOptions options) {
        return new CatchUp(
                format,
                target,
                options,
                target.watermark().filter(stored -> !options.full() && stored.describes(target.files())));
    }

    /** Empty if all partitions must be listed. */
    Optional<Position> from() {
        return watermark
                .filter(stored -> stored.readOptimized() == options.readOptimized())
                .map(Watermark::position);
    }

    Outcome to(Snapshot table, Footers footers) throws IOException {
        if (!options.readOptimized()) {
            requireNoLogs(table);
        }
        Set<String> wanted = table.appliedTo(target.files());
        table.history().requireSameNames(wanted);
        StructType columns = table.columns().row();
        // Each file was checked against the columns of its time, and has statistics in their types.
        boolean rebuilds = watermark.isEmpty()
                || target.columns()
                        .filter(old -> Columns.onlyGrew(old, columns))
                        .isEmpty();
        Set<String> fresh = rebuilds ? wanted : CollectionUtils.diffSet(wanted, target.files());
        Set<String> gone = CollectionUtils.diffSet(target.files(), wanted);
        String instant = table.position().instant();
        if (!rebuilds
                && fresh.isEmpty()
                && gone.isEmpty()
                && target.columns().equals(Optional.of(columns))
                && from().filter(table.position()::endsLike).isPresent()) {
            return new Outcome(format, Outcome.Kind.UNCHANGED, instant, 0, 0, wanted.size());
        }
        List<Footer> added = footers.read(fresh, table.columns(), this::requireReadable);
        target.commit(new Update(
                columns, rebuilds, added, gone, Watermark.of(table.position(), options.readOptimized(), wanted)));
        Outcome.Kind kind = rebuilds || table.whole() ? Outcome.Kind.FULL : Outcome.Kind.INCREMENTAL;
        return new Outcome(format, kind, instant, added.size(), gone.size(), wanted.size());
    }

    private static void requireNoLogs(Snapshot table) {
        table.anyLog().ifPresent(log -> {
            throw Refusal.LOG_FILES.of(
                    "The table is merge-on-read and has changes in log files, such as %s, which only Hudi can read."
                            + " Compact it, or set hoodie.mirror.read.optimized=true to mirror its base files alone.",
                    log);
        });
    }

    private void requireReadable(Footer footer) {
        for (Flaw flaw : footer.flaws()) {
            if (!target.readsDespite(flaw.kind())) {
                throw flaw.refusal(footer.path());
            }
        }
    }
}
