package io.cubeline.sources.files;

import static io.cubeline.core.error.ErrorCode.BAD_DATA;
import static io.cubeline.core.error.ErrorCode.BAD_DEFINITION;
import static io.cubeline.sources.files.TestProject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How text becomes typed values. In the tables, & parts the values of one column. */
class ValuesTest {
  private TestProject project;

  @BeforeEach
  void define(@TempDir Path folder) throws IOException {
    project = new TestProject(folder).dimensions("v");
  }

  private TestProject column(String type, String settings, String values) throws IOException {
    project.file(
        "cubeline.yaml",
        "timezone: Asia/Shanghai\ntables: {t: {path: data, "
            + (type == null ? "" : "columns: {v: '" + type + "'}, ")
            + (settings == null ? "" : settings)
            + "}}");
    return project.file(
        "data/a.csv",
        split(values).stream()
            .map(v -> "k,\"" + v + "\"\n")
            .collect(Collectors.joining("", "k,v\n", "")));
  }

  private static List<String> split(String values) {
    return Arrays.asList(values.split(" & ", -1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          int | | -7 & +8 &  9  & 007 & 3.0 & 1 234 & 1'234 & −5 & (6) & 4- &   & 1 | -7 & 8 & 9 & 7 & 3 & 1234 & 1234 & -5 & -6 & -4 & NULL & 1
          bigint | | 1,234 & 1,234,567 & 12,34,567 & -9223372036854775808 | 1234 & 1234567 & 1234567 & -9223372036854775808
          decimal(6,2) | | 1.5 & .5 & 5. & 1.2500 & 1e-2 & 1,234.50 & 1,234 | 1.50 & 0.50 & 5.00 & 1.25 & 0.01 & 1234.50 & 1234.00
          decimal(8,3) | | 1,5 & 1,234 & 1 000,25 | 1.500 & 1.234 & 1000.250
          decimal(8,3) | | 1.000,5 & 1.234 | 1000.500 & 1234.000
          decimal(8,3) | decimal_separator: ',' | 1.234 & 1,234 | 1234.000 & 1.234
          decimal(38,10) | | 1234567890123456789012345678.0123456789 | 1234567890123456789012345678.0123456789
          double | | 1.234 & 1E3 & -Infinity & NaN | 1.234 & 1000.0 & -inf & nan
          boolean | | TRUE & f & 1 & no &  Y | true & false & true & false & true
          varchar(2) | | 北京 | 北京
          date | | 2024/3/1 & 20240301 & 1 March 2024 & 01-MAR-24 & Mar 1st, 2024 & Fri, 1 Mar 2024 & 2024年3月1日 & 2024-03-01 00:00:00 & 0001-01-01 | 2024-03-01 & 2024-03-01 & 2024-03-01 & 2024-03-01 & 2024-03-01 & 2024-03-01 & 2024-03-01 & 2024-03-01 & 0001-01-01
          date | | 01/02/2024 & 13/02/2024 | 2024-02-01 & 2024-02-13
          date | | 01/02/2024 & 2/13/2024 | 2024-01-02 & 2024-02-13
          date | | 01.02.2024 | 2024-02-01
          date | | 03/03/2024 | 2024-03-03
          date | date_format: MM/dd/yy | 01/02/24 & 2024-03-01 | 2024-01-02 & 2024-03-01
          timestamp | | 2024-03-10 02:30:00 & 2024-03-10T02:30 & 2024-03-10 & 3/25/2024 1:05:00 PM & 2024-03-10 02:30:00.120000000 | 2024-03-10 02:30:00 & 2024-03-10 02:30:00 & 2024-03-10 00:00:00 & 2024-03-25 13:05:00 & 2024-03-10 02:30:00.12
          timestamp | | 2024-03-01T20:00:00Z & 2024-03-01 21:00:00 +0100 & 2024-03-01 20:00 UTC & 2024-03-01T15:00:00-05:00 | 2024-03-02 04:00:00 & 2024-03-02 04:00:00 & 2024-03-02 04:00:00 & 2024-03-02 04:00:00
          timestamp | date_format: dd/MM/yyyy | 01/02/2024 10:30 | 2024-02-01 10:30:00
          timestamp | timestamp_format: yyyyMMdd'T'HHmmXXX | 20240301T2000Z & 20240301T2000+08:00 | 2024-03-02 04:00:00 & 2024-03-01 20:00:00
          """)
  void readsEachSpelling(String type, String settings, String values, String expected)
      throws IOException {
    assertThat(column(type, settings, values).rows())
        .containsExactlyInAnyOrderElementsOf(split(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | | 1.5 | does not fit the type int
          int | | 0x10 | is not of the type int
          int | | 1_000 | is not of the type int
          int | | - | is not of the type int
          int | | null | is not of the type int
          tinyint | | 128 | does not fit
          bigint | | 1.23457E+11 | does not fit
          decimal(4,2) | | 1.234 | does not fit
          decimal(4,2) | | 100 | does not fit
          decimal(4,2) | | 1e-3 | does not fit
          decimal(8,3) | | 1,234 | decimal_separator
          decimal(8,3) | | 1,5 & 1.234 | decimal_separator
          double | decimal_separator: ',' | 1.5 | decimal_separator
          float | | 1e+39 | does not fit
          boolean | | maybe | is not of the type boolean
          varchar(2) | | abc | does not fit
          date | | 2024-02-30 | is not a date
          date | | 01/02/2024 | date_format
          date | | 01/02/24 | date_format
          date | | 13/02/2024 & 02/13/2024 & 01/02/2024 | ambiguous
          date | | 2024-03-01 12:00:00 | time of day
          date | | infinity | is not a date
          date | date_format: dd/MM/yyyy | 02/13/2024 | is not a date
          date | date_format: dd/MM/yyyy | 01/02/24 | is not a date
          timestamp | | 01/02/2024 10:00 | timestamp_format
          timestamp | | 2024-03-01 25:00:00 | is not a timestamp
          timestamp | | 2024-03-01 10:00:00.123456789 | microseconds
          """)
  void refusesWhatItCannotReadExactly(String type, String settings, String values, String says)
      throws IOException {
    column(type, settings, values);
    List<String> all = split(values);

    assertRefused(BAD_DATA, project::rows)
        .startsWith(
            "data/a.csv, line " + (all.size() + 1) + ", column 'v': '" + all.get(all.size() - 1))
        .contains(says);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 & -2 & 9223372036854775807 | bigint
          1 & 9223372036854775808 | string
          1 & 007 | string
          −1 & −2.5 | double
          +4712345678 | string
          1 & 2.5 & NaN | double
          1,5 | double
          1,234,567 & 1,234 | bigint
          9.8.0 | string
          12E4 | string
          1 & null | string
          true & FALSE | boolean
          Y & N | string
          2024-03-01 & 13/03/2024 | date
          2024-03-01 & 2024-03-01T10:00:00Z | timestamp
          10:30 | string
          """)
  void infersTheSameTypeFromEarlyAndLateRows(String values, String type) throws IOException {
    assertThat(column(null, null, values).schema()).isEqualTo("k string, v " + type);
    assertThat(column(null, null, " & ".repeat(300) + values).schema())
        .isEqualTo("k string, v " + type);
  }

  @Test
  void settlesAmbiguousValuesByLateRowsAndOtherColumns() throws IOException {
    project.table("").file("data/a.csv", "v;w\n" + "1.234;2\n".repeat(300));
    assertRefused(BAD_DATA, project::rows).contains("line 2", "ambiguous", "decimal_separator");

    project.file("data/a.csv", "v;w\n" + "1.234;2\n".repeat(300) + "1;2,5\n");
    assertThat(project.rows()).containsOnly("1234", "1");

    project.file("data/a.csv", "v,w\n" + "01/02/2024,\n".repeat(300) + "01/02/2024,02/13/2024\n");
    assertThat(project.rows()).containsOnly("2024-01-02");
  }

  @Test
  void keepsAnInferredTypeWhenALaterFileHasABadValue() throws IOException {
    project.table("").file("data/1.csv", "k,v\na,1\n").file("data/2.csv", "k,v\na,2\na,12x4\n");
    assertRefused(BAD_DATA, project::rows).contains("data/2.csv, line 3", "12x4", "inferred");

    project.file("data/2.csv", "k,v\na,2.5\n");
    assertThat(project.rows()).containsExactly("1.0", "2.5");
    project.file("data/2.csv", "k,v\na,007\n");
    assertThat(project.rows()).containsExactly("007", "1");
  }

  @Test
  void infersFromTheFirstFilesOnly() throws IOException {
    project.table("");
    for (int i = 0; i < 9; i++) {
      project.file("data/" + i + ".csv", "k,v,rare\na,1,\n");
    }
    project.file("data/9.csv", "k,v,rare\na,007,5\n");

    assertThat(project.schema()).isEqualTo("k string, v bigint, rare bigint");
    assertRefused(BAD_DATA, project::rows).contains("data/9.csv, line 2", "starts with a zero");
  }

  @Test
  void refusesAPatternThatTellsNoDay() throws IOException {
    column("date", "date_format: dd/mm/yyyy", "01/02/2024");

    assertRefused(BAD_DEFINITION, project::rows).contains("cubeline.yaml:2", "Small mm");
  }
}
