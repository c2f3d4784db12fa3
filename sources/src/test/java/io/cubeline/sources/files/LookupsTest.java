package io.cubeline.sources.files;

import static io.cubeline.sources.files.TestProject.assertRefused;
import static io.cubeline.sources.files.TestProject.day;
import static io.cubeline.sources.files.TestProject.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.segment.SourceDay;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.FlatTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Daily snapshots, and joins with a condition. */
class LookupsTest {
  private static final String VERSIONED =
      "{table: l, type: %s, keys: {k: id}, condition: dt >= since AND (until IS NULL OR dt < until)}";

  private TestProject project;

  @BeforeEach
  void writeProject(@TempDir Path folder) throws IOException {
    project =
        new TestProject(folder)
            .file("cubeline.yaml", "tables: {t: {path: t.csv}, l: {path: l, columns: {n: int}}}")
            .file(
                "t.csv",
                "dt,k\n2024-03-01,1\n2024-03-02,1\n2024-03-02,1\n2024-03-02,2\n2024-03-03,1\n");
  }

  @Test
  void onlyTheRangesDaysOfADailyLookupAreRead() throws IOException {
    join("{table: l, keys: {k: id, dt: day}}");
    project.file("l/a.csv", "day,id,n\n2024-03-01,1,10\n2024-03-02,1,20\n2024-03-03,1,oops\n");

    FlatTable flat = project.build(day("2024-03-02"));

    assertThat(rows(flat.rows())).containsExactly("1|20", "1|20", "2|NULL");
    assertThat(rows(flat.snapshots().get("l by day"))).containsExactly("2024-03-02|1|20");
  }

  @Test
  void aTableMayBeADailyLookupAndAWholeOne() throws IOException {
    join("{table: l, keys: {k: id, dt: day}}, {table: l, as: whole, keys: {k: n}}");
    project.file("l/a.csv", "day,id,n\n2024-03-01,1,1\n2024-03-02,1,2\n");

    FlatTable flat = project.build(day("2024-03-02"));

    assertThat(flat.snapshots().get("l by day").rows()).isEqualTo(1);
    assertThat(flat.snapshots().get("l").rows()).isEqualTo(2);
  }

  @Test
  void aConditionPicksTheVersionAndCountsWhatItDrops() throws IOException {
    project.file(
        "l/a.csv",
        "id,since,until,n\n1,2024-01-01,2024-03-02,10\n1,2024-03-02,,20\n2,2024-03-03,,30\n");
    DayRange days = day("2024-03-01").span(day("2024-03-02"));

    join(VERSIONED.formatted("left"));
    assertThat(rows(project.build(days).rows())).containsExactly("1|10", "1|20", "1|20", "2|NULL");

    join(VERSIONED.formatted("inner"));
    FlatTable flat = project.build(days);
    assertThat(rows(flat.rows())).containsExactly("1|10", "1|20", "1|20");
    assertThat(flat.days())
        .extracting(SourceDay::dropped)
        .containsExactly(Map.of(), Map.of("l", 1L));
  }

  @Test
  void versionsThatOverlapStopOnlyTheDaysOnWhichTheyDo() throws IOException {
    join(VERSIONED.formatted("left"));
    project.file("l/a.csv", "id,since,until,n\n1,2024-01-01,2024-03-03,10\n1,2024-03-02,,20\n");

    assertThat(rows(project.build(day("2024-03-03")).rows())).containsExactly("1|20");
    assertRefused(ErrorCode.BAD_DATA, () -> project.build(day("2024-03-02")))
        .contains("'l'", "(id) is '1'", "condition", "twice");
  }

  private void join(String joins) throws IOException {
    project.cube(
        "{fact: t, partition: dt, joins: ["
            + joins
            + "], dimensions: [k, l.n], measures: [count(*)]}");
  }
}
