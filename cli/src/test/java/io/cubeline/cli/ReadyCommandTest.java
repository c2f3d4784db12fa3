package io.cubeline.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each rule waits for, on files. */
class ReadyCommandTest {
  private static final String DAY = "--date 2024-03-01";
  private static final String DAILY = "joins: [{table: users, keys: {who: id, dt: dt}%s}]";

  @TempDir Path folder;

  @BeforeEach
  void writeProject() throws IOException {
    write("cubeline.yaml", "tables: {views: {path: views}, users: {path: users}}");
  }

  @Test
  void byDefaultSomeRowsAreEnough() throws IOException {
    define("");
    Files.createDirectory(folder.resolve("views"));
    assertThat(waits(DAY)).containsExactly("null files 2024-03-01 2024-03-01");

    views("a.csv", "2024-03-01");

    assertThat(ready(DAY).succeeded().out()).isEqualTo("Ready to build views for 2024-03-01.\n");
    assertThat(waits("--from 2024-03-01 --to 2024-03-09")).isEmpty();
    ready("--date 2024-03-02").failed(75, "no rows for 2024-03-02", "--allow-empty");
    assertThat(waits("--date 2024-03-02 --allow-empty")).isEmpty();
  }

  @Test
  void onlyTheDaysOwnFilesMustBeQuiet() throws IOException {
    define("ready: {quiet_for: 15m}");
    Path first = views("a.csv", "2024-03-01");
    views("b.csv", "2024-03-02");
    ready(DAY + " --allow-empty").failed(75, "views/a.csv changed at", "quiet_for");

    age(first);

    assertThat(waits(DAY)).isEmpty();
    assertThat(waits("--all")).containsExactly("views quiet_for 2024-03-02 2024-03-02");
  }

  @Test
  void aRuleHoldsForEachDayThatIsAskedFor() throws IOException {
    define("ready: {partitions: 2}");
    views("a.csv", "2024-03-01", "2024-03-04");
    views("b.csv", "2024-03-01");
    String range = "--from 2024-03-01 --to 2024-03-04";
    assertThat(waits(range))
        .containsExactly(
            "views partitions 2024-03-04 2024-03-04", "views rows 2024-03-02 2024-03-03");

    views("c.csv", "2024-03-04");

    assertThat(waits(range)).containsExactly("views rows 2024-03-02 2024-03-03");
    assertThat(waits(range + " --allow-empty")).isEmpty();
    assertThat(waits("--all")).isEmpty();
  }

  @Test
  void foldersThatDivideADayAreItsPartitions() throws IOException {
    define("ready: {partitions: 2, marker: _SUCCESS}");
    write("views/dt=2024-03-01/hour=0/a.csv", "who\n1\n");
    write("views/dt=2024-03-01/hour=0/b.csv", "who\n2\n");
    write("views/dt=2024-03-01/hour=0/_SUCCESS", "");
    write("views/_SUCCESS", "");
    ready(DAY).failed(75, "it has 1 of 2 partitions");

    write("views/dt=2024-03-01/hour=1/a.csv", "who\n3\n");
    ready(DAY).failed(75, "no _SUCCESS in", "hour=1");

    age(write("views/dt=2024-03-01/_SUCCESS", ""));
    assertThat(waits(DAY)).isEmpty();
  }

  @Test
  void aMarkerThatDaysShareMustNotBeYesterdays() throws IOException {
    define("ready: {marker: _SUCCESS}");
    age(write("views/_SUCCESS", ""));
    views("a.csv", "2024-03-01");
    ready(DAY).failed(75, "_SUCCESS", "older than the day's files");

    write("views/_SUCCESS", "again");
    assertThat(waits(DAY)).isEmpty();
  }

  @Test
  void aMarkerMayNameItsDay() throws IOException {
    define("ready: {marker: '_{yyyyMMdd}.done'}");
    views("a.csv", "2024-03-01", "2024-03-02");
    age(write("views/_20240301.done", ""));

    assertThat(waits(DAY)).isEmpty();
    ready("--date 2024-03-02").failed(75, "no _20240302.done in");
  }

  @Test
  void withoutAPartitionTheRuleHoldsForTheWholeTable() throws IOException {
    write(
        "cubes/views.yaml",
        "{fact: views, ready: {partitions: 2}, dimensions: [who], measures: [count(*)]}");
    views("a.csv", "2024-03-01");
    assertThat(waits("")).containsExactly("views partitions null null");

    views("b.csv", "2024-03-02");
    assertThat(waits("")).isEmpty();
  }

  @Test
  void aDailyLookupMustHaveEachDayThatHasFacts() throws IOException {
    define(DAILY.formatted(""));
    views("a.csv", "2024-03-01", "2024-03-03");
    write("users/a.csv", "dt,id\n2024-03-01,1\n");

    assertThat(waits(DAY)).isEmpty();
    assertThat(waits("--all --allow-empty")).containsExactly("users rows 2024-03-03 2024-03-03");
    assertThat(waits("--date 2024-03-02 --allow-empty")).isEmpty();

    define(DAILY.formatted(", daily: false"));
    assertThat(waits("--all")).isEmpty();
  }

  @Test
  void aDailyLookupIsAsQuietAsTheFactsUnlessItHasItsOwnRule() throws IOException {
    String rule = "ready: {quiet_for: 15m, marker: _DONE}\n";
    define(rule + DAILY.formatted(""));
    age(views("a.csv", "2024-03-01"));
    write("views/_DONE", "");
    write("users/a.csv", "dt,id\n2024-03-01,1\n");
    assertThat(waits(DAY)).containsExactly("users quiet_for 2024-03-01 2024-03-01");

    define(rule + DAILY.formatted(", ready: {marker: _OK}"));
    assertThat(waits(DAY)).containsExactly("users marker 2024-03-01 2024-03-01");

    define(rule + DAILY.formatted(", daily: false, ready: {marker: _OK}"));
    assertThat(waits(DAY)).containsExactly("users marker null null");
    write("users/_OK", "");
    assertThat(waits(DAY)).isEmpty();
  }

  @Test
  void aValueThatIsNoDaySaysHowToGoOn() throws IOException {
    write("cubeline.yaml", "tables: {views: {path: views, columns: {dt: date}}}");
    define("");
    views("old.csv", "2023-02-30");
    views("new.csv", "2024-03-01");
    ready("--all").failed(2, "views/old.csv, line 2", "could be of any day", "empty the value");

    views("old.csv", "");
    assertThat(waits("--all")).isEmpty();
  }

  private void define(String keys) throws IOException {
    write(
        "cubes/views.yaml",
        "fact: views\npartition: dt\ndimensions: [dt]\nmeasures: [count(*)]\n" + keys);
  }

  private Path views(String name, String... days) throws IOException {
    return write("views/" + name, "dt,who\n" + String.join(",1\n", days) + ",1\n");
  }

  private Path write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    return Files.writeString(folder.resolve(file), text);
  }

  private static void age(Path file) throws IOException {
    Files.setLastModifiedTime(file, FileTime.from(Instant.now().minus(Duration.ofHours(1))));
  }

  private CommandRun ready(String options) {
    return CommandRun.in(folder, ("ready views " + options).split(" +"));
  }

  private List<String> waits(String options) throws IOException {
    CommandRun run = ready(options + " --format json");
    List<String> waits = new ArrayList<>();
    for (JsonNode wait : run.json().get("waiting_for")) {
      waits.add(
          Stream.of("table", "rule", "from", "to")
              .map(key -> wait.get(key).asText())
              .collect(joining(" ")));
    }
    assertThat(run.json().get("ready").asBoolean()).isEqualTo(waits.isEmpty());
    assertThat(run.status()).isEqualTo(waits.isEmpty() ? 0 : 75);
    return waits;
  }
}
