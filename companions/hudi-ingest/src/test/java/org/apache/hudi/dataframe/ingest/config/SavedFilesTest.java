package org.apache.hudi.dataframe.ingest.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.ingest.harness.Pipeline;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFilesTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void propertiesReadAlikeWithAByteOrderMarkAndWindowsLineEnds(String encoding, @TempDir Path folder) {
        Pipeline pipeline = new Pipeline(folder);
        pipeline.file("base.properties", "a.b=base\na.c=base\n");
        String text =
                "\uFEFFa.b=first\r\ninclude=base.properties\r\n  # note\r\na.c : Zoë  \r\na.password=x \\\r\n  #y\r\n";
        Path file = pipeline.file("own.properties", text.getBytes(Charset.forName(encoding)));
        assertThat(PropertiesFile.read(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration()))
                .isEqualTo(Map.of("a.b", "base", "a.c", "Zoë", "a.password", "x #y"));
    }
}
