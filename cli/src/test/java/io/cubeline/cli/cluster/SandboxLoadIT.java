package io.cubeline.cli.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class SandboxLoadIT {
  private static final String VIEWS =
      "{views: {path: views.csv, columns: {dt: date, page: string, ms: int}}}";

  private final TestSandbox sandbox;
  private final String database = TestSandbox.uniqueName("load");
  @TempDir Path project;

  SandboxLoadIT(TestSandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Test
  void keepsEveryValueAndType() throws Exception {
    define(
        """

          all types:
            path: rows.jsonl
            columns: {id: tinyint, s: string, v: varchar(3), b: boolean, small: smallint, big: bigint,
              f: float, d: double, narrow: "decimal(4,2)", mid: "decimal(18,3)",
              wide: "decimal(38,10)", day: date, ts: timestamp}
        """);
    write(
        "rows.jsonl",
        """
        {"id": 1, "s": "", "v": "a  ", "b": true, "small": -32768, "big": -9223372036854775808, \
        "f": 0.1, "d": 0.30000000000000004, "narrow": -0.01, "mid": 999999999999999.999, \
        "wide": -9999999999999999999999999999.9999999999, "day": "0001-01-01", \
        "ts": "1500-03-01 01:02:03.000001"}
        {"id": 2, "s": "\\\\N", "v": "北京市", "b": false, "big": 9223372036854775807, "d": 5e-324, \
        "day": "1582-10-10", "ts": "1969-12-31 23:59:59.999999"}
        {"id": 3, "s": "a\\nb\\r\\t\\u0001,😀", "day": "9999-12-31", "ts": "2024-03-10 02:30:00"}
        {"id": 4}
        """);

    sandbox.run(project, "sandbox", "load").succeeded();

    assertThat(hive("DESCRIBE `all types`"))
        .extracting(row -> row.get(1))
        .containsExactly(
            "tinyint",
            "string",
            "varchar(3)",
            "boolean",
            "smallint",
            "bigint",
            "float",
            "double",
            "decimal(4,2)",
            "decimal(18,3)",
            "decimal(38,10)",
            "date",
            "timestamp");
    String columns =
        Stream.of("id s v b small big f d narrow mid wide day ts".split(" "))
            .map(name -> "coalesce(CAST(`" + name + "` AS string), '-')")
            .collect(joining(", "));
    // Hive has one reader for plain fetches, and another for jobs.
    for (String order : List.of("", " ORDER BY 1")) {
      assertThat(hive("SELECT " + columns + " FROM `all types`" + order))
          .map(row -> String.join("|", row))
          .containsExactlyInAnyOrder(
              "1||a  |TRUE|-32768|-9223372036854775808|0.1|0.30000000000000004|-0.01"
                  + "|999999999999999.999|-9999999999999999999999999999.9999999999|0001-01-01"
                  + "|1500-03-01 01:02:03.000001",
              "2|\\N|北京市|FALSE|-|9223372036854775807|-|4.9E-324|-|-|-|1582-10-10"
                  + "|1969-12-31 23:59:59.999999",
              "3|a\nb\r\t\u0001,😀|-|-|-|-|-|-|-|-|-|9999-12-31|2024-03-10 02:30:00",
              "4|-|-|-|-|-|-|-|-|-|-|-|-");
    }
  }

  @Test
  void keepsOddNames() throws Exception {
    define("{logs.order: {path: order.csv}}");
    write("order.csv", "Select,\"a,b (c)\",it`s;,城市,Event Day\n1,2,3,4,2024-03-01\n");
    write(
        "cubes/orders.yaml",
        "{fact: logs.order, partition: Event Day, dimensions: [Select], measures: [count(*)]}");

    assertThat(sandbox.run(project, "sandbox", "load", "--partitioned").succeeded().out())
        .contains(database + "__logs.order, in 1 partition by Event Day");

    assertThat(
            hive(
                "SELECT `select`, `a,b (c)`, `it``s;`, `城市`, `event day` FROM "
                    + (database + "__logs.`order` ORDER BY 1")))
        .containsExactly(List.of("1", "2", "3", "4", "2024-03-01"));
  }

  @Test
  void aSecondLoadRewritesOnlyTheDaysThatChanged() throws Exception {
    define(VIEWS);
    write(
        "cubes/views.yaml",
        "{fact: views, partition: dt, dimensions: [page], measures: [count(*)]}");
    write("views.csv", "dt,page,ms\n2024-03-01,a,1\n2024-03-02,b,2\n2024-03-03,c,3\n,d,4\n");
    sandbox.run(project, "sandbox", "load", "--partitioned").succeeded();
    String files = "SELECT INPUT__FILE__NAME FROM views WHERE dt = '2024-03-01'";
    List<List<String>> untouched = hive(files);

    write("views.csv", "dt,page,ms\n2024-03-01,a,1\n2024-03-02,b,20\n2024-03-04,e,5\n,d,4\n");
    sandbox.run(project, "sandbox", "load", "--partitioned").succeeded();

    assertThat(hive(files)).hasSize(1).isEqualTo(untouched);
    assertThat(hive("SHOW PARTITIONS views")).hasSize(4);
    List<List<String>> rows =
        List.of(
            List.of("2024-03-01", "1"),
            List.of("2024-03-02", "20"),
            List.of("2024-03-04", "5"),
            Arrays.asList(null, "4"));
    assertThat(hive("SELECT dt, ms FROM views")).containsExactlyInAnyOrderElementsOf(rows);

    sandbox.run(project, "sandbox", "load").succeeded();

    assertThat(hive("DESCRIBE views"))
        .extracting(row -> row.get(0))
        .containsExactly("dt", "page", "ms");
    assertThat(hive("SELECT dt, ms FROM views")).containsExactlyInAnyOrderElementsOf(rows);
  }

  @Test
  void aKeyThatHiveWouldChangeIsNotUsed() throws Exception {
    define("{views: {path: views.jsonl, columns: {dt: string}}}");
    write(
        "cubes/views.yaml", "{fact: views, partition: dt, dimensions: [n], measures: [count(*)]}");
    write("cubes/broken.yaml", "fact: nothing");
    write("views.jsonl", "{\"dt\": \"\", \"n\": 1}\n{\"dt\": \"2024-03-01\", \"n\": 2}\n");

    assertThat(sandbox.run(project, "sandbox", "load", "--partitioned").succeeded().err())
        .contains("'views' is not partitioned by 'dt'", "The cube 'broken'");

    assertThat(hive("SELECT n FROM views WHERE dt = ''")).containsExactly(List.of("1"));
  }

  @Test
  void badInputLeavesTheTablesAsTheyWere() throws Exception {
    define(VIEWS);
    write("views.csv", "dt,page,ms\n2024-03-01,a,1\n");
    sandbox.run(project, "sandbox", "load").succeeded();

    write("views.csv", "dt,page,ms\n2024-03-01,a,2\n2024-03-01,a,soon\n");
    sandbox.run(project, "sandbox", "load").failed(2, "views.csv", "soon");
    write("views.csv", "dt,page,ms,geo.city\n2024-03-01,a,2,Oslo\n");
    sandbox.run(project, "sandbox", "load").failed(2, "geo.city", "Rename");

    assertThat(hive("SELECT ms FROM views")).containsExactly(List.of("1"));
  }

  private void define(String tables) throws IOException {
    write("cubeline.yaml", "name: " + database + "\ntables: " + tables);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(project.resolve(name).getParent());
    Files.writeString(project.resolve(name), text);
  }

  private List<List<String>> hive(String sql) throws IOException, SQLException {
    try (Connection hive = sandbox.hive();
        Statement statement = hive.createStatement()) {
      statement.execute("USE " + database);
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery(sql)) {
        while (result.next()) {
          List<String> row = new ArrayList<>();
          for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            row.add(result.getString(i));
          }
          rows.add(row);
        }
      }
      return rows;
    }
  }
}
