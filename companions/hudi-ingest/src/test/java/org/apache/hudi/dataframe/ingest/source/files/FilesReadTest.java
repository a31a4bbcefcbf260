package org.apache.hudi.dataframe.ingest.source.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;

class FilesReadTest {
    @Test
    void holdsAHundredThousandFilesAndRefusesOneMore() {
        Path path = new Path("file");
        List<ListedFile> listing = IntStream.rangeClosed(0, 100_000)
                .mapToObj(number -> new ListedFile(path, 1, number, "%012d".formatted(number), "same"))
                .toList();

        FilesRead most = FilesRead.of(listing, file -> file.modified() > 0);

        assertThat(listing.stream().filter(most.isRead().negate())).containsExactly(listing.get(0));
        assertThatThrownBy(() -> FilesRead.of(listing, file -> true))
                .hasMessageContainingAll("100001 files", "the most is 100000");
    }
}
