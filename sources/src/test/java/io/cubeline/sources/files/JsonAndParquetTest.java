package io.cubeline.sources.files;

import static io.cubeline.core.error.ErrorCode.BAD_DATA;
import static io.cubeline.sources.files.TestProject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonAndParquetTest {
  private TestProject project;

  @BeforeEach
  void define(@TempDir Path folder) throws IOException {
    project = new TestProject(folder).table("").dimensions("s, n");
  }

  private TestProject json(String text) throws IOException {
    return project.file("data/a.jsonl", text.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'s':'','n':1}\n{'s':'\\\\N'}\n{'n':3,'s':null}",
        "\ufeff{'s':'','n':1}\r\n\r\n{'s':'\\\\N'}\r\n{'N':3,'tags':[1]}\r\n",
        "[\n {'s':'',\n 'n':1},\n {'s':'\\\\N'}, {'n':3}\n]"
      })
  void readsObjectsHoweverTheyAreLaidOut(String text) throws IOException {
    assertThat(json(text).rows()).containsExactly("NULL|3", "\\N|NULL", "|1");
  }

  @Test
  void infersFromJsonsOwnTypes() throws IOException {
    json(
        "{'id':'12','n':1,'x':1,'ok':true,'dt':'2024-03-01','ts':'2024-03-01T10:00:00Z','geo':{'a':1}}\n{'x':1.234}");

    assertThat(project.schema())
        .isEqualTo("id string, n bigint, x double, ok boolean, dt date, ts timestamp");
    assertThat(project.dimensions("x").rows()).containsExactly("1.0", "1.234");
  }

  @Test
  void keepsAllDigitsOfJsonNumbers() throws IOException {
    project.table("columns: {n: 'decimal(24,6)'}");
    json("{'s':'a \\'1.50\\' -2','k':[1,2.5],'n':123456789012345.000001}\n{'n':-1e-6,'s':'7'}");

    assertThat(project.rows())
        .containsExactly("7|-0.000001", "a \"1.50\" -2|123456789012345.000001");
  }

  @Test
  void namesTheLineOfBadJson() throws IOException {
    project.table("columns: {n: int}");

    json("{'s':'a','n':1}\n\n{'s':'b','n':1.50}\n");
    assertRefused(BAD_DATA, project::rows).startsWith("data/a.jsonl, line 3, column 'n': '1.5'");
    json("{'s':'a','n':1}\n{'s':'b','n':\n");
    assertRefused(BAD_DATA, project::rows)
        .startsWith("data/a.jsonl, line 2: This is not valid JSON");
    json("{'s':'a','n':1}\n{'s':'b' 'n':2}\n{'s':'c'}\n");
    assertRefused(BAD_DATA, project::rows)
        .startsWith("data/a.jsonl, line 2: This is not valid JSON");
    json("{'s':'a','n':1}\n17\n");
    assertRefused(BAD_DATA, project::rows).startsWith("data/a.jsonl, line 2: '17'");
  }

  @Test
  void refusesKeysThatAreData() throws IOException {
    json(
        IntStream.rangeClosed(0, 10_000)
            .mapToObj(i -> "{'k" + i + "':1}\n")
            .collect(Collectors.joining()));

    assertRefused(BAD_DATA, project::schema).contains("10,000 different keys");
  }

  @Test
  void mapsParquetsTypesAndLeavesOutThoseItLacks() throws IOException {
    project.parquet(
        "data/a.parquet",
        "SELECT 'a' s, 200::UTINYINT n, [1] AS list, {a: 1} AS struct, 1.5::DECIMAL(4,2) d,"
            + " TIMESTAMP_NS '2024-03-01 10:00:00' ns, 7 AS file_index");

    assertThat(project.schema())
        .isEqualTo("s string, n smallint, d decimal(4,2), ns timestamp, file_index int");
    assertThat(project.dimensions("n, ns, file_index").rows())
        .containsExactly("200|2024-03-01 10:00:00|7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Asia/Kolkata", "'+05:30'"})
  void readsZonedTimestampsInTheProjectsZone(String zone) throws IOException {
    project.file("cubeline.yaml", "{timezone: " + zone + ", tables: {t: {path: data}}}");
    project.parquet("data/a.parquet", "SELECT TIMESTAMPTZ '2024-03-01 20:00:00+00' ts");

    assertThat(project.dimensions("ts").rows()).containsExactly("2024-03-02 01:30:00");
  }

  @Test
  void convertsParquetToDeclaredTypesWithoutRounding() throws IOException {
    project.table("columns: {s: date, n: int}");
    project.parquet("data/a.parquet", "SELECT '2024-03-01' s, 2::DOUBLE n");
    assertThat(project.rows()).containsExactly("2024-03-01|2");

    project.parquet("data/b.parquet", "SELECT unnest([1, 1.234]::DOUBLE[]) N, DATE '2024-03-01' S");
    assertRefused(BAD_DATA, project::rows).startsWith("data/b.parquet, row 2, column 'n': '1.234'");
  }

  @Test
  void refusesAFileThatIsNotParquet() throws IOException {
    project.file("data/a.parquet", "s,n\nthis is really,a CSV file\n");

    assertRefused(BAD_DATA, project::rows).contains("data/a.parquet", "Parquet");
  }

  @Test
  void readsFormatsTogetherWithTheirFoldersColumns() throws IOException {
    project
        .parquet("data/dt=2024-03-01/part-0.parquet", "SELECT 'a' s, 1 n")
        .file("data/dt=2024-03-02/a.csv", "s,n\nb,2\n")
        .file("data/dt=2024-03-03/a.csv", "s,n\nc,3\n")
        .file(
            "data/dt=__HIVE_DEFAULT_PARTITION__/a.jsonl.gz",
            TestProject.gzip("{\"s\":\"d\",\"n\":4}"));

    assertThat(project.schema()).isEqualTo("s string, n bigint, dt date");
    assertThat(project.dimensions("s, n, dt").rows())
        .containsExactly("a|1|2024-03-01", "b|2|2024-03-02", "c|3|2024-03-03", "d|4|NULL");
  }
}
