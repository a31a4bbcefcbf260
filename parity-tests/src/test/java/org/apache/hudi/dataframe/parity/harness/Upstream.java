package org.apache.hudi.dataframe.parity.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/** Names the tests of Hudi's own suites whose behaviour this test checks. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(UpstreamClaim.class)
public @interface Upstream {
    /** Methods of {@code TestCOWDataSource}. */
    String[] cow() default {};

    /** Methods of {@code TestMORDataSource}. */
    String[] mor() default {};

    /** Methods of {@code TestHoodieSparkSqlWriter}. */
    String[] writer() default {};

    /** The operation or option for which Hudi's own writer does the work; empty where the writes are native. */
    String leftToHudi() default "";
}
