package io.cubeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.definition.Project;
import io.cubeline.examples.Example;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a new user does first, down to pasting the commands that are printed. */
class ExamplesIT {
  @TempDir Path folder;

  @ParameterizedTest
  @MethodSource("io.cubeline.examples.Example#all")
  void anExampleAnswersItsQueriesAsItsRowsDo(Example example) throws Exception {
    example.writeTo(folder);
    CommandRun.in(folder, "validate").succeeded();
    CommandRun.in(folder, "build", example.cube(), "--all").succeeded();
    try (Connection oracle = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = oracle.createStatement()) {
      for (var table : Project.load(folder).definition().tables()) {
        String files = folder.resolve(table.path().text()).toString().replace("'", "''");
        statement.execute("CREATE VIEW " + table.name() + " AS FROM '" + files + "'");
      }
      assertThat(example.queries()).isNotEmpty();
      for (Example.Query query : example.queries()) {
        List<String> answer = new ArrayList<>();
        CommandRun.in(folder, "query", query.sql(), "--format", "json")
            .succeeded()
            .json()
            .get("rows")
            .forEach(row -> row.forEach(value -> answer.add(value.asText())));
        assertThat(answer).as(query.title()).isNotEmpty().isEqualTo(values(statement, query.sql()));
      }
    }
  }

  @Test
  void theDemoCanBeRepeatedAndItsSuggestionsRun() throws Exception {
    CommandRun.in(folder, "demo", "my demo").succeeded();
    String out = CommandRun.in(folder, "demo", "my demo").succeeded().out();
    assertThat(out).contains("is in my demo", "Built events for 2024-03-01 to 2024-03-07");
    assertThat(paste(out.substring(0, out.indexOf("a file of your own"))))
        .hasSize(4)
        .allMatch(run -> !run.out().isEmpty());
  }

  @Test
  void initPrintsCommandsThatBuildAndQueryTheFile() throws Exception {
    Files.writeString(
        folder.resolve("shop's sales.csv"),
        "Order Date;City;Amount\n2024-03-01;Oslo;1\n2024-03-01;Rome;2\n2024-03-02;Oslo;40\n");
    CommandRun init = CommandRun.in(folder, "-C", "new one", "init", "--from", "shop's sales.csv");
    assertThat(init.succeeded().out()).contains("Created new one/cubeline.yaml");
    assertThat(paste(init.out())).hasSize(2).last().matches(run -> run.out().contains("Oslo"));
  }

  @Test
  void initWithoutAFileMakesAProjectThatBuilds() throws Exception {
    assertThat(paste(CommandRun.in(folder, "init").succeeded().out())).hasSize(2);
    CommandRun.in(folder, "init").failed(2, "a project already");
  }

  /** Runs each suggested command, with the arguments that a real shell makes of it. */
  private List<CommandRun> paste(String output) throws IOException, InterruptedException {
    List<CommandRun> runs = new ArrayList<>();
    for (String line : output.lines().filter(text -> text.startsWith("  cubeline ")).toList()) {
      String script = "cubeline() { printf '%s\\n' \"$@\"; }\n" + line;
      String words = CommandRun.process(folder, Map.of(), List.of("sh", "-c", script)).out();
      runs.add(CommandRun.in(folder, words.lines().toArray(String[]::new)).succeeded());
    }
    return runs;
  }

  private static List<String> values(Statement statement, String sql) throws Exception {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          values.add(String.valueOf(rows.getObject(i)));
        }
      }
    }
    return values;
  }
}
