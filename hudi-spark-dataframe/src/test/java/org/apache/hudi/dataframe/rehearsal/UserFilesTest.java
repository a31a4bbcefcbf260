package org.apache.hudi.dataframe.rehearsal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.dataframe.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UserFilesTest {
    private static final StructType TABLE =
            StructType.fromDDL("id STRING, fare DECIMAL(22, 2), day DATE, stops ARRAY<INT>");

    @TempDir
    Path folder;

    @Test
    void encodingsAndLineEndsDoNotMatter() {
        for (byte[] bytes : List.of(
                "a\r\nZoë\r".getBytes(UTF_8),
                "\uFEFFa\nZoë\n".getBytes(UTF_8),
                "a\r\nZoë\r\n".getBytes(UTF_16),
                "\uFEFFa\nZoë\n".getBytes(UTF_16LE),
                "a\nZoë\n".getBytes(UTF_16LE))) {
            assertThat(SavedText.decode("f", bytes).text()).isEqualTo("a\nZoë\n");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SavedText.decode("f", "a\nZoë!".getBytes(ISO_8859_1)))
                .withMessage("Cannot read f, line 2: this is not UTF-8 text. Save the file as UTF-8.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,note\n#1,\"a,b\"\n2,",
                "id;note\n#1;a,b\n;\n2;\n\n",
                "id\tnote\t\n#1\ta,b\t\n2\t\t\n",
                "sep=|\nid|note\n#1|a,b\n2|\n",
                "\n id , note \n #1 , \"a,b\" \n  \n\"2\",\"\"\n"
            })
    void csvLayoutDoesNotMatter(String text) {
        assertThat(CsvText.parse(new SavedText("f", text)))
                .isEqualTo(new CsvText(List.of("id", "note"), List.of(List.of("#1", "a,b"), List.of("2", ""))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Trips~id,fare~a,1       | line 2: it has 2 fields, but the header in line 1 has 1
            Trips,~id,fare~a,1      | line 1: a column has no name
            id,ID~a,b               | two columns are named 'ID'
            id,x~a,1~~id,x~b,2      | line 4: the header is repeated
            id,x~a,"1~b,2           | line 2: a quote
            id,fare                 | at least one row
            id,fare~a,"1,234"       | '1,234' in row 1 of column 'fare' is not decimal(22,2)
            id,fare~a,1.234         | too many decimal places
            id,day~a,01/02/2024     | '01/02/2024' in row 1 of column 'day' is not date
            id,stops~a,1            | column 'stops' is array<int> in the table
            {"id":"a","day":45000}  | '45000' in row 1 of column 'day' is not date
            {"id":"a"}~{"id":       | line 2: this is not JSON
            [1]                     | a row must be a JSON object
            """)
    void aDoubtfulBatchIsRefusedWithTheCause(String lines, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> batch(TABLE, lines.replace('~', '\n')))
                .withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Day;ID;Fare\n2024-01-31;007;12345678901234567,89\n;8;\n",
                "[{\"day\": \"2024-01-31\", \"id\": \"007\",\n \"fare\": 12345678901234567.89},\n {\"id\": 8}]"
            })
    void textTakesTheTablesNamesOrderAndTypes(String text) throws IOException {
        Dataset<Row> rows = batch(TABLE, text);

        assertThat(rows.schema().catalogString()).isEqualTo("struct<id:string,fare:decimal(22,2),day:date>");
        assertThat(rows.collectAsList()).hasToString("[[007,12345678901234567.89,2024-01-31], [8,null,null]]");
    }

    @Test
    void wholeNumbersMayEndInPointZero() throws IOException {
        assertThat(batch(StructType.fromDDL("seats INT"), "seats\n10.0\n3").collectAsList())
                .hasToString("[[10], [3]]");
    }

    @Test
    void inferredTypesLoseNothing() throws IOException {
        assertThat(batch(new StructType(), "a,b,c,d.e\n007,1,1.5,TRUE\n7,,2,false")
                        .schema()
                        .catalogString())
                .isEqualTo("struct<a:string,b:bigint,c:double,d.e:boolean>");
    }

    @Test
    void optionsFilesAreReadInEverySpelling() throws IOException {
        Files.writeString(folder.resolve("base.properties"), "hoodie.a=overridden\nhoodie.d : x\\:y");

        assertThat(
                        options(
                                "\uFEFFinclude=base.properties\r\n# note\r\n  hoodie.a = 1 \r\nhoodie.b\ttwo words\r\nhoodie.c=\r\n"))
                .isEqualTo(Map.of("hoodie.a", "1", "hoodie.b", "two words", "hoodie.c", "", "hoodie.d", "x:y"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            hoodie.a;1               | expected an option
            hoodie.a="1"             | the quotes would become part of the value
            hoodie.a=1 # why         | the comment would become part of the value
            include=write.properties | the files include each other
            include=absent           | there is no such file
            """)
    void aDoubtfulOptionIsRefusedWithTheCause(String line, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> options(line)).withMessageContaining(cause);
    }

    private Dataset<Row> batch(StructType table, String text) throws IOException {
        return new BatchFile(TestSpark.session(), table)
                .read(Files.writeString(folder.resolve("batch"), text).toString());
    }

    private Map<String, String> options(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("write.properties"), text);
        return OptionsFile.read(new org.apache.hadoop.fs.Path(file.toString()), new Configuration());
    }
}
