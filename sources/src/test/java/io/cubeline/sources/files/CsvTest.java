package io.cubeline.sources.files;

import static io.cubeline.core.error.ErrorCode.BAD_DATA;
import static io.cubeline.core.error.ErrorCode.BAD_DEFINITION;
import static io.cubeline.core.error.ErrorCode.LIMIT_EXCEEDED;
import static io.cubeline.core.error.ErrorCode.SOURCE_NOT_READY;
import static io.cubeline.sources.files.TestProject.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest {
  private static final String HEADER = "dt,city,price\n";
  private static final String BODY = "2024-03-01,Zürich,1.5\n2024-03-25,#1,1200.25\n";
  private static final String CLEAN = HEADER + BODY;
  private static final List<String> ROWS =
      List.of("2024-03-01|Zürich|1.5", "2024-03-25|#1|1200.25");

  /** More rows than are read to find a file's layout. */
  private static final String MANY = "2024-03-02,Oslo,2\n".repeat(300);

  private TestProject project;

  @BeforeEach
  void define(@TempDir Path folder) throws IOException {
    project = new TestProject(folder).table("").dimensions("dt, city, price");
  }

  static Stream<Arguments> savedForms() {
    return Stream.of(
        arguments("clean", CLEAN),
        arguments("semicolons", CLEAN.replace(',', ';')),
        arguments("tabs", CLEAN.replace(',', '\t')),
        arguments("bars", CLEAN.replace(',', '|')),
        arguments("byte-order mark", "\ufeff" + CLEAN),
        arguments("CRLF", CLEAN.replace("\n", "\r\n")),
        arguments("CR", CLEAN.replace("\n", "\r")),
        arguments("CRLF after the header only", "dt,city,price\r\n" + BODY),
        arguments("CRLF after the rows only", HEADER + BODY.replace("\n", "\r\n")),
        arguments("no last line end", CLEAN.strip()),
        arguments("header's case and spaces", " DT, City ,PRICE\n" + BODY),
        arguments("spaces after commas", CLEAN.replace(",", ", ")),
        arguments("all quoted", "\ufeff" + CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
        arguments("title", "Sales\n" + CLEAN),
        arguments("title with a comma", "Sales, March 2024\nExported by finance\n\n" + CLEAN),
        arguments("title as wide as the table", "Sales,,\nFrom:,2024-03-01,\n,,\n" + CLEAN),
        arguments("Excel's hint", "sep=;\n" + CLEAN.replace(',', ';')),
        arguments("empty rows", "\n\n" + CLEAN.replace("\n", "\n\n,,\n")),
        arguments("rows of spaces", CLEAN.replace("\n", "\n  \n , ,\n")),
        arguments("a delimiter after each line", CLEAN.replace("\n", ",\n")),
        arguments("a delimiter after each row", HEADER + BODY.replace("\n", ",\n")),
        arguments("a delimiter after the header", "dt,city,price,\n" + BODY),
        arguments("header again", CLEAN.replace("1.5\n", "1.5\n" + HEADER)),
        arguments("an index column", ",dt,city,price\n" + BODY.replace("2024", "7,2024")),
        arguments("other order", "price,dt,city\n1.5,2024-03-01,Zürich\n1200.25,2024-03-25,#1\n"),
        arguments("German", "dt;city;price\n01.03.2024;Zürich;1,5\n25.03.2024;#1;1.200,25\n"),
        arguments("American", HEADER + "3/1/2024,Zürich,1.5\n3/25/2024,#1,\"1,200.25\"\n"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("savedForms")
  void givesTheCleanFilesRows(String form, String text) throws IOException {
    assertThat(project.file("data/a.csv", text).rows()).as(form).isEqualTo(ROWS);
  }

  @Test
  void readsFilesOfOneTableThatDiffer() throws IOException {
    project
        .file("data/0.csv", "")
        .file("data/1.csv", HEADER)
        .file("data/2.csv", "Report\n\nPRICE;DT;CITY\r\n1,5;01.03.2024;Zürich\r\n")
        .file("data/3.csv.gz", TestProject.gzip(HEADER + "2024-03-25,#1,1200.25\n"))
        .file("data/4.csv", "\n")
        .file("data/_SUCCESS", "not,a,row")
        .file("data/.3.csv.crc", "not,a,row");

    assertThat(project.rows()).isEqualTo(ROWS);
  }

  @Test
  void decodesByTheMarkOrTheSetting() throws IOException {
    project.file("data/a.csv", ("\ufeff" + CLEAN.replace(',', '\t')).getBytes(UTF_16LE));
    assertThat(project.rows()).isEqualTo(ROWS);

    project.file("data/a.csv", CLEAN.getBytes(ISO_8859_1));
    assertRefused(BAD_DATA, project::rows).contains("data/a.csv, line 2", "encoding");
    project.file("data/a.csv", (HEADER + MANY + BODY).getBytes(ISO_8859_1));
    assertRefused(BAD_DATA, project::rows).contains("data/a.csv, line 302", "encoding");

    assertThat(project.table("encoding: latin-1").rows()).containsAll(ROWS);
    project.table("encoding: klingon");
    assertRefused(BAD_DEFINITION, project::rows).contains("cubeline.yaml:1", "klingon");
  }

  @Test
  void keepsTextAsItIs() throws IOException {
    project
        .dimensions("s")
        .file("data/a.csv", "k,s\n1,\n2,\"\"\n3,\\N\n4,null\n5,d \n6,\"a,\"\"b\nc\"\n7,5\" disk\n");

    assertThat(project.rows())
        .containsExactlyInAnyOrder("NULL", "NULL", "\\N", "null", "d ", "a,\"b\nc", "5\" disk");
  }

  @Test
  void dropsTheSpacesAfterDelimitersOnlyIfAllHaveThem() throws IOException {
    project.dimensions("s").file("data/a.csv", "k, s\n1, a\n2,\"b, c\"\n3, \"d,e\"\n");
    assertThat(project.rows()).containsExactly("a", "b, c", "d,e");

    assertThat(project.file("data/a.csv", "k, s\n1, a\n2,b\n").rows()).containsExactly(" a", "b");
  }

  @Test
  void aTableOfEmptyFilesIsNotReady() throws IOException {
    project.table("columns: {dt: date}").file("data/a.csv", "");

    assertRefused(SOURCE_NOT_READY, project::rows).contains("data/a.csv is empty");
  }

  @Test
  void readsOneColumn() throws IOException {
    project.dimensions("s").file("data/a.csv", "s\na\n\nb;c\ns\n");

    assertThat(project.rows()).containsExactly("a", "b;c", "s");
  }

  @Test
  void takesDeclaredColumnsForAMissingHeader() throws IOException {
    project.file("data/a.csv", BODY);

    project.table("columns: {dt: date, city: string, price: double}");
    assertRefused(BAD_DEFINITION, project::rows).contains("no column 'dt'", "header: false");
    project.table("header: false, columns: {dt: date, city: string, price: double}");
    assertThat(project.rows()).isEqualTo(ROWS);
    project.dimensions("dt").table("header: false, columns: {dt: date, city: string}");
    assertRefused(BAD_DATA, project::rows).contains("line 1", "3 fields", "declares 2");
  }

  static Stream<Arguments> brokenRows() {
    return Stream.of(
        arguments("2024-03-01,Oslo\n" + BODY, "2 fields"),
        arguments("2024-03-01,Oslo", "2 fields"),
        arguments("2024-03", "1 field,"),
        arguments("2024-03-01,Oslo, Norway,1\n" + BODY, "4 fields"),
        arguments("2024-03-01,Oslo,1,,x\n", "5 fields"),
        arguments("2024-03-01,\"Oslo,1\n" + BODY, "not closed"),
        arguments("2024-03-01,Oslo,\"1", "not closed"),
        arguments("2024-03-01,\"Os\"lo,1\n", "closing quote"));
  }

  @ParameterizedTest
  @MethodSource("brokenRows")
  void refusesABrokenRowWhereverItIs(String rest, String cause) throws IOException {
    project.table("columns: {dt: date, price: double}");

    project.file("data/a.csv", CLEAN + rest);
    assertRefused(BAD_DATA, project::rows).contains("data/a.csv, line 4", cause);
    project.file("data/a.csv", HEADER + MANY + rest);
    assertRefused(BAD_DATA, project::rows).contains("data/a.csv, line 302", cause);
  }

  /** DuckDB alone would drop such a row and all after it, with no error. */
  @ParameterizedTest
  @ValueSource(ints = {4_000_000, 8_000_000})
  void findsABadRowAtTheStartOfDuckDbsLastPiece(int boundary) throws IOException {
    String row = "2024-03-01," + "x".repeat(986) + ",1\n";
    String start = HEADER + row.repeat(boundary / row.length());
    project.table("columns: {dt: date, price: int}").dimensions("dt");

    project.file("data/a.csv", start + "2024-03-01,short\n" + row.repeat(9));
    assertRefused(BAD_DATA, project::rows).contains("line " + (start.lines().count() + 1));
    project.file("data/a.csv", start + row.replace("\n", "\r\n") + row.repeat(9));
    assertThat(project.rows()).hasSize((int) start.lines().count() + 9);
  }

  static Stream<Arguments> lastRowsThatDuckDbDrops() {
    return Stream.of(
        arguments("2024-03-01,Oslo,\"1", "not closed"),
        arguments("2024-03-01,Zürich,1\n", "not UTF-8"));
  }

  @ParameterizedTest
  @MethodSource("lastRowsThatDuckDbDrops")
  void findsABadRowThatIsAllOfDuckDbsLastPiece(String last, String cause) throws IOException {
    String row = "2024-03-01," + "x".repeat(986) + ",1\n";
    String start = HEADER + row.repeat(4_000_000 / row.length());
    project.table("columns: {dt: date, price: int}");

    project.file("data/a.csv", (start + last).getBytes(ISO_8859_1));
    assertRefused(BAD_DATA, project::rows).contains("line " + (start.lines().count() + 1), cause);
  }

  @Test
  void readsALongFileWhoseValuesLookLikeRows() throws IOException {
    String row = "2024-03-01,\"" + BODY.repeat(20) + "\",1\n";
    project
        .dimensions("dt")
        .file("data/a.csv", HEADER + row.repeat(10_000))
        .file("data/b.csv", CLEAN);

    assertThat(project.rows()).hasSize(10_002);
  }

  @Test
  void doesNotTakeAShortHeaderForATitle() throws IOException {
    project.dimensions("dt").file("data/a.csv", "dt,city\n" + BODY);

    assertRefused(BAD_DATA, project::rows).contains("line 2", "header on line 1 has 2");
  }

  @Test
  void countsLinesPastTitlesAndLineBreaks() throws IOException {
    project.table("columns: {price: int}");
    project.file(
        "data/a.csv", "Title\n\n" + HEADER + "2024-03-01,\"a\nb\",1\n\n2024-03-01,c,12x4\n");

    assertRefused(BAD_DATA, project::rows).startsWith("data/a.csv, line 7, column 'price': '12x4'");
  }

  @Test
  void namesAColumnThatOneFileLacksOrRepeats() throws IOException {
    project.file("data/a.csv", CLEAN).file("data/b.csv", "dt,citty,price\n" + BODY);
    assertRefused(BAD_DATA, project::rows).contains("data/b.csv", "'city'", "Did you mean 'citty'");

    project.file("data/b.csv", "dt,city,price,City\n2024-03-01,a,1,b\n");
    assertRefused(BAD_DATA, project::rows).contains("data/b.csv", "2 columns named 'city'");

    project.table("columns: {prise: double}");
    assertRefused(BAD_DEFINITION, project::rows)
        .contains("cubeline.yaml:1", "Did you mean 'price'");
  }

  @Test
  void refusesAGzipFileThatWasCutShort() throws IOException {
    byte[] whole = TestProject.gzip(CLEAN + MANY);
    project.file("data/a.csv.gz", Arrays.copyOf(whole, whole.length - 9));

    assertRefused(BAD_DATA, project::rows).contains("data/a.csv.gz", "gzip");
  }

  @Test
  void limitsARowsLength() throws IOException {
    project.file("data/a.csv", CLEAN + MANY + "2024-03-01," + "x".repeat(1_100_000) + ",1\n");
    assertThat(project.rows()).hasSize(303);

    project.file("data/a.csv", CLEAN + MANY + "2024-03-01," + "x".repeat(9_000_000) + ",1\n");
    assertRefused(LIMIT_EXCEEDED, project::rows).contains("data/a.csv, line 304", "4 MB");
  }
}
