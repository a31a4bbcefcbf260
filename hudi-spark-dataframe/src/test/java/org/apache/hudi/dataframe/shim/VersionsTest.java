package org.apache.hudi.dataframe.shim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VersionsTest {
    @Test
    void namesEachUntestedVersion() {
        assertThat(Versions.untested("3.5.5", "1.2.0")).isEmpty();
        assertThat(Versions.untested()).isEmpty();
        assertThat(Versions.untested("3.5.6-amzn-1", "1.2.0")).isEmpty();
        assertThat(Versions.untested("3.5.5", "1.2.0-amzn-0")).containsExactly("Hudi 1.2.0-amzn-0 (tested with 1.2.0)");
        assertThat(Versions.untested("4.0.0", "1.2.1"))
                .containsExactly("Spark 4.0.0 (tested with 3.5.x)", "Hudi 1.2.1 (tested with 1.2.0)");
    }
}
