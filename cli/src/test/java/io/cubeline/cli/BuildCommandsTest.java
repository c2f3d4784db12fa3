package io.cubeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds a small cube, and reports on it and queries it through the commands. */
class BuildCommandsTest {
  private static final String BY_CITY =
      "SELECT city, sum(amount) AS total FROM sales WHERE dt < '2024-03-03' GROUP BY 1 ORDER BY 1";

  @TempDir static Path folder;
  private static CommandRun firstBuild;

  @BeforeAll
  static void build() throws IOException {
    SampleProject.writeTo(folder);
    firstBuild = run("build", "sales", "--from", "2024-03-01", "--to", "2024/3/2").succeeded();
    run("build", "sales", "--date=20240304").succeeded();
  }

  @Test
  void aBuildShowsNumberedStepsAndEndsWithItsResult() {
    assertThat(firstBuild.err())
        .containsPattern("\\[ 2/10] flat-table +\\d+\\.\\d s +4 rows")
        .contains("[10/10] cleanup")
        .doesNotContain("\033", "\r");
    assertThat(firstBuild.out()).startsWith("Built sales for 2024-03-01 to 2024-03-02");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2  | --date DAY                 | build sales
          2  | is not a day               | build sales --date 2024-02-30
          2  | year-month-day             | build sales --date 01/03/2024
          2  | both --from and --to       | build sales --from 2024-03-01
          2  | --from 2024-03-05 is after | build sales --from 2024-03-05 --to 2024-03-01
          2  | more than one way          | build sales --all --date 2024-03-01
          75 | 2024-03-09                 | build sales --date 2024-03-09
          2  | --run-id                   | step prepare sales --date 2024-03-01
          2  | Did you mean 'flat-table'? | step flat_tabel sales --date 2024-03-01 --run-id a
          2  | no SQL statement           | query
          2  | nowhere.sql                | query --file nowhere.sql
          2  | --max-rows is 0            | query --max-rows 0 x
          """)
  void aWrongCallIsExplained(int status, String says, String command) {
    assertThat(run(command.split(" ")).failed(status, says).out()).isEmpty();
  }

  @Test
  void statusListsSegmentsAndGaps() throws IOException {
    var status = run("status", "sales", "--format", "json").succeeded().json();
    var first = status.at("/segments/0");
    assertThat(first.fieldNames())
        .toIterable()
        .startsWith("from", "to", "state", "build_id", "source_rows", "cuboid_rows", "bytes");
    assertThat(List.of("from", "to", "state", "source_rows", "cuboid_rows"))
        .map(key -> first.get(key).asText())
        .containsExactly("2024-03-01", "2024-03-02", "ready", "4", "7");
    assertThat(status.get("missing").toString()).contains("2024-03-03");
    assertThat(run("status", "sales").succeeded().out()).contains("2024-03-04", "ready");
  }

  @Test
  void aResultHasThreeFormats() {
    assertThat(run("query", BY_CITY).succeeded().out())
        .isEqualTo("city  total\n----  -----\nOslo  12.00\n北京   4.50\n");
    assertThat(run("query", BY_CITY, "--format", "csv"))
        .isEqualTo(new CommandRun(0, "city,total\nOslo,12.00\n北京,4.50\n", ""));
    assertThat(run("query", BY_CITY, "--format", "json").out())
        .matches(
            "\\Q{\"columns\":[\"city\",\"total\"],\"rows\":[[\"Oslo\",12.00],[\"北京\",4.50]],"
                + "\"served_by\":[{\"cube\":\"sales\",\"cuboid\":[\\E(\"dt\",)?\"City\"]}],"
                + "\"warnings\":\\[]}\n");
  }

  @Test
  void aScriptGoesOnAfterARefusal() throws IOException {
    String script = "\uFEFFSELECT max(amount) FROM sales;\r\n-- a;b\nSELECT count(*) FROM sales;";
    Files.writeString(folder.resolve("script.sql"), script);
    CommandRun file = run("query", "--file", "script.sql", "--format", "json");
    List<String> lines = file.failed(2, "Statement 1").out().lines().toList();
    assertThat(lines).hasSize(2);
    assertThat(lines.get(0)).startsWith("{\"error\":{\"code\":\"NO_CUBE\",\"message\":");
    assertThat(lines.get(1)).contains("\"rows\":[[5]]", "2024-03-03");
    assertThat(CommandRun.in(folder, Map.of(), script, "query", "--format", "json"))
        .isEqualTo(file);
  }

  @Test
  void aCapRefusesAQuery() {
    assertThat(run("query", BY_CITY, "--max-rows", "1", "--format", "json").failed(2).out())
        .contains("LIMIT_EXCEEDED");
  }

  @Test
  void explainNamesTheCuboidOrTheObstacle() throws IOException {
    String sql = "SELECT count(*) FROM sales WHERE dt = '2024-03-01'";
    assertThat(run("explain", sql).succeeded().out()).contains("cuboid [dt]", "1 of 2 segments");
    var refused = run("explain", "SELECT max(amount) FROM sales", "--format", "json").succeeded();
    assertThat(refused.json().get("answerable").asBoolean()).isFalse();
    assertThat(refused.json().at("/obstacles/0/reasons/0").asText()).containsIgnoringCase("max(");
  }

  @Test
  void aFailedBuildNamesItsStepAndItsLog(@TempDir Path other) throws IOException {
    SampleProject.writeTo(other);
    Files.writeString(
        other.resolve("sales.csv"), "2024-03-01,Oslo,cy,12x4\n", StandardOpenOption.APPEND);
    String err =
        CommandRun.in(other, "build", "sales", "--date", "2024-03-01")
            .failed(2, "  failed\n", "12x4", "The build's log is ")
            .err();
    assertThat(Path.of(err.substring(err.indexOf("log is ") + 7).strip())).isRegularFile();
  }

  @Test
  void aCubeWithoutAPartitionIsBuiltWhole(@TempDir Path other) throws IOException {
    SampleProject.writeTo(other);
    Files.writeString(
        other.resolve("cubes/sales.yaml"), SampleProject.CUBE.replace("partition: dt\n", ""));
    CommandRun.in(other, "build", "sales", "--date", "2024-03-01").failed(2, "no partition");
    CommandRun.in(other, "build", "sales").succeeded();
    var segment =
        CommandRun.in(other, "status", "sales", "--format", "json").json().at("/segments/0");
    assertThat(segment.get("from").isNull()).isTrue();
    assertThat(segment.get("source_rows").asLong()).isEqualTo(5);
  }

  private static CommandRun run(String... args) {
    return CommandRun.in(folder, args);
  }
}
