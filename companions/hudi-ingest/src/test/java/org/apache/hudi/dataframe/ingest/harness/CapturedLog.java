package org.apache.hudi.dataframe.ingest.harness;

import java.io.StringWriter;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.layout.PatternLayout;

/** What every library logs during a step, at {@code spark-submit}'s level. */
public final class CapturedLog {
    private CapturedLog() {}

    public static String of(Runnable step) {
        StringWriter text = new StringWriter();
        WriterAppender appender = WriterAppender.createAppender(
                PatternLayout.newBuilder().withPattern("%m%n%ex").build(), null, text, "captured", false, false);
        appender.start();
        Logger root = (Logger) LogManager.getRootLogger();
        root.addAppender(appender);
        Configurator.setRootLevel(Level.INFO);
        try {
            step.run();
        } finally {
            Configurator.setRootLevel(Level.ERROR);
            root.removeAppender(appender);
        }
        return text.toString();
    }
}
