package org.apache.hudi.dataframe.shim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class VersionsTest {
    private static final Versions RUNNING = Versions.RUNNING;

    @Test
    void theBuildsOwnPairIsTestedAndNoOtherIs() {
        assertThat(RUNNING.areTested()).isTrue();
        assertThat(with(RUNNING.spark().replaceAll("\\d+$", "17"), RUNNING.hudi())
                        .areTested())
                .isTrue();
        assertThat(List.of(
                        with(RUNNING.spark() + "-amzn-0", RUNNING.hudi()),
                        with(RUNNING.spark(), RUNNING.hudi() + "-amzn-0"),
                        with(RUNNING.spark(), HudiLine.PREFIX + "9")))
                .allMatch(Versions::suitJar)
                .noneMatch(Versions::areTested);
    }

    @Test
    void otherLinesDoNotSuitTheJar() {
        assertThat(List.of(
                        with("3.4.4", RUNNING.hudi()),
                        with("5.0.0", RUNNING.hudi()),
                        with(RUNNING.spark(), "1.0.2"),
                        with(RUNNING.spark(), "1.3.0"),
                        with(RUNNING.spark(), "of an unknown version"),
                        new Versions(RUNNING.spark(), "3.3.1", RUNNING.hudi())))
                .noneMatch(Versions::suitJar)
                .noneMatch(Versions::areTested);
    }

    @Test
    void aVendorsBuildCountsAsItsRelease() {
        assertThat(with("3.5.6", "1.2.0-amzn-3").hudiIsAtLeast(1, 2, 0)).isTrue();
        assertThat(with("3.5.6", "1.2.0-amzn-3").hudiIsAtLeast(1, 2, 1)).isFalse();
        assertThat(with("3.5.6", "1.2.10").hudiIsAtLeast(1, 2, 2)).isTrue();
    }

    private static Versions with(String spark, String hudi) {
        return new Versions(spark, RUNNING.scala(), hudi);
    }
}
