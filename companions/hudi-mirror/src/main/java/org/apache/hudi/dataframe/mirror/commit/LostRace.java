package org.apache.hudi.dataframe.mirror.commit;

import org.apache.hudi.exception.HoodieException;

/** Another sync has changed the mirror, so this one must start again. */
public final class LostRace extends HoodieException {
    private static final long serialVersionUID = 1L;

    public LostRace(Exception cause) {
        super("Other syncs keep changing it.", cause);
    }
}
