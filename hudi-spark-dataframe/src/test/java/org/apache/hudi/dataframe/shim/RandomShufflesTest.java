package org.apache.hudi.dataframe.shim;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hudi.dataframe.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RandomShufflesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        false | SELECT DISTINCT id % 3 FROM range(9)
        false | SELECT uuid(), explode(array(id, 1)) FROM (SELECT DISTINCT id FROM range(9))
        false | SELECT id FROM range(9) DISTRIBUTE BY rand()
        true  | SELECT id FROM (SELECT DISTINCT id % 3 id FROM range(9)) DISTRIBUTE BY rand()
        true  | SELECT DISTINCT u FROM (SELECT concat(uuid(), 'x') u FROM range(9) GROUP BY id % 3)
        true  | SELECT DISTINCT reflect('java.lang.System', 'nanoTime') FROM range(9)
        """)
    void findsWhatCanVaryBeforeAShuffle(boolean varies, String query) {
        Dataset<Row> rows = TestSpark.session().sql(query);

        assertThat(RandomShuffles.precedesShuffle(rows.queryExecution().analyzed()))
                .isEqualTo(varies);
        assertThat(RandomShuffles.precedesShuffle(
                        Datasets.planned(rows).queryExecution().analyzed()))
                .isEqualTo(varies);
    }
}
