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
    void encodingsAndLineEndsDoNotMatter() throws IOException {
        for (byte[] bytes : List.of(
                "a\r\nZoë\r".getBytes(UTF_8),
                "\uFEFFa\nZoë\n".getBytes(UTF_8),
                "a\r\nZoë\r\n".getBytes(UTF_16),
                "\uFEFFa\nZoë\n".getBytes(UTF_16LE),
                "a\nZoë\n".getBytes(UTF_16LE))) {
            assertThat(text(bytes).text()).isEqualTo("a\nZoë\n");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> text("a\nZoë!".getBytes(ISO_8859_1)))
                .withMessageContaining("it is not UTF-8 or UTF-16 text");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,note\n#1,\"a,b\"\n2,",
                "id;note\n#1;a,b\n;\n2;\n\n",
                "id\tnote\t\n#1\ta,b\t\n2\t\t\n",
                "id|note\n#1|a,b\n2|\n",
                "\n id , note \n #1 , \"a,b\" \n  \n\"2\",\"\"\n"
            })
    void csvLayoutDoesNotMatter(String text) throws IOException {
        assertThat(text(text.getBytes(UTF_8)).csvRows().toString().replace('"', '`'))
                .isEqualTo("[{`id`:`#1`,`note`:`a,b`}, {`id`:`2`,`note`:null}]");
    }

    @ParameterizedTest
    @ValueSource(strings = {",", ";", "\t", "|"})
    void theSeparatorIsTheHeaders(String separator) throws IOException {
        String others = ",;|".replace(separator, "").repeat(2);
        String text = "id~note\n's-Hertogenbosch~a%1$s\nO'Brien~b%1$s\n"
                .formatted(others)
                .replace("~", separator);

        assertThat(text(text.getBytes(UTF_8)).csvRows())
                .extracting(row -> row.path("note").asText())
                .containsExactly("a" + others, "b" + others);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Trips~id,fare~a,1       | does not fit the header [Trips]
            Trips,~id,fare~a,1      | column 2 has no name in the first line
            id,fair~a,1             | the table has no column 'fair', only [id, fare, day, stops]
            {"id":"a","fair":null}  | the table has no column 'fair'
            id,ID~a,b               | two columns are named 'ID'
            id,id~a,b               | two columns are named 'id'
            id,fare~a,1~b           | row 2, [b], does not fit the header [id, fare]
            id,x~a,1~~id,x~b,2      | row 2 repeats the header
            id,x~a,"1~b,2           | a quote is never closed
            id,fare                 | at least one row
            id,fare~a,"1,234"       | "1,234" in row 1 of column 'fare' is not decimal(22,2)
            id,fare~a,1.234         | "1.234" in row 1 of column 'fare' is not decimal(22,2)
            id,day~a,01/02/2024     | "01/02/2024" in row 1 of column 'day' is not date
            id,stops~a,1            | column 'stops' is not array<int>
            {"id":"a","day":45000}  | 45000 in row 1 of column 'day' is not date
            {"id":"a"}~{"id":       | line: 2
            {"id":"a","id":"b"}     | Duplicate field 'id'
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
        assertThat(batch(new StructType(), "z,b,c,d.e\n007,1,1.5,TRUE\n7,,2,false")
                        .schema()
                        .catalogString())
                .isEqualTo("struct<z:string,b:bigint,c:double,d.e:boolean>");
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
            hoodie.a;1               | 'hoodie.a;1' is not key=value
            hoodie.a="1"             | without quotes
            hoodie.a=1 # why         | 'hoodie.a=1 # why' is not key=value
            include=write.properties | the files include each other
            include=absent           | absent does not exist
            """)
    void aDoubtfulOptionIsRefusedWithTheCause(String line, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> options(line)).withMessageContaining(cause);
    }

    private Dataset<Row> batch(StructType table, String text) throws IOException {
        return new BatchFile(TestSpark.session(), table)
                .read(Files.writeString(folder.resolve("batch"), text).toString());
    }

    private TextFile text(byte[] bytes) throws IOException {
        Path file = Files.write(folder.resolve("text"), bytes);
        return TextFile.read(new org.apache.hadoop.fs.Path(file.toString()), new Configuration());
    }

    private Map<String, String> options(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("write.properties"), text);
        return OptionsFile.read(new org.apache.hadoop.fs.Path(file.toString()), new Configuration());
    }
}
