package org.apache.hudi.dataframe.parity.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Holds a test to its {@link Upstream#leftToHudi}, from which the documented counts come. */
final class UpstreamClaim implements BeforeEachCallback, AfterEachCallback {
    private static final AtomicBoolean NATIVE_COMMIT = new AtomicBoolean();
    private static final AtomicBoolean HAND_OVER = new AtomicBoolean();

    static void noteNativeCommit() {
        NATIVE_COMMIT.set(true);
    }

    static void noteHandOver() {
        HAND_OVER.set(true);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        NATIVE_COMMIT.set(false);
        HAND_OVER.set(false);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        if (context.getExecutionException().isPresent()) {
            return;
        }
        Upstream claim = context.getRequiredTestMethod().getAnnotation(Upstream.class);
        if (claim.leftToHudi().isEmpty()) {
            assertThat(HAND_OVER.get() && !NATIVE_COMMIT.get())
                    .as("Hudi wrote every commit of a test that counts as native")
                    .isFalse();
        } else {
            assertThat(HAND_OVER.get() || !NATIVE_COMMIT.get())
                    .as("a write was left to Hudi for " + claim.leftToHudi())
                    .isTrue();
        }
    }
}
