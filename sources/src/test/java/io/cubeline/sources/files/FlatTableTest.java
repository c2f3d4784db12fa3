package io.cubeline.sources.files;

import static io.cubeline.core.error.ErrorCode.BAD_DATA;
import static io.cubeline.core.error.ErrorCode.BAD_DEFINITION;
import static io.cubeline.core.error.ErrorCode.SOURCE_NOT_READY;
import static io.cubeline.sources.files.TestProject.assertRefused;
import static io.cubeline.sources.files.TestProject.day;
import static io.cubeline.sources.files.TestProject.rows;
import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.Fingerprint;
import io.cubeline.core.segment.SourceDay;
import io.cubeline.core.time.DayRange;
import io.cubeline.sources.FlatTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlatTableTest {
  private static final DayRange FIRST = day("2024-03-01");
  private static final DayRange SECOND = day("2024-03-02");
  private static final String HEADER = "dt,page,video,ms\n";
  private static final String PLAIN =
      "{fact: views, partition: dt, dimensions: [page], measures: [sum(ms)]}";

  private TestProject project;

  @BeforeEach
  void define(@TempDir Path folder) throws IOException {
    project =
        new TestProject(folder.resolve("it's a [project] {1} 50%?*"))
            .file(
                "cubeline.yaml",
                """
                tables:
                  views: {path: views/*.csv, columns: {ms: int}}
                  videos: {path: "videos [1].csv"}
                  genres: {path: genres.csv}
                """)
            .file("videos [1].csv", "id,genre\n1,news\n2,drama\n3,lost\n")
            .file("genres.csv", "name,serious\nnews,true\ndrama,false\n")
            .file(
                "views/1.csv",
                HEADER
                    + """
                    2024-03-01,home,1,10
                    2024-03-01,home,2,20
                    2024-03-01,home,3,30
                    2024-03-01,home,9,40
                    2024-03-01,test,9,50
                    2024-03-02,play,1,60
                    ,play,1,70
                    """)
            .cube(PLAIN);
  }

  private void joined(String type, String filter) throws IOException {
    project.cube(
        """
        fact: views
        partition: dt
        filter: %s
        computed: {seconds: ms / 1000}
        joins:
          - {table: genres, as: g, type: %s, keys: {v.genre: name}}
          - {table: videos, as: v, type: %s, keys: {video: id}}
        dimensions: [v.genre, g.serious]
        measures: [sum(seconds)]
        """
            .formatted(filter, type, type));
  }

  private Map<LocalDate, Fingerprint> fingerprints() throws IOException {
    try (FileSource source = project.source()) {
      return source.fingerprints(project.model(source), DayRange.ALL);
    }
  }

  @Test
  void joinsFiltersAndComputes() throws IOException {
    joined("left", "page <> 'test'");

    FlatTable flat = project.build(FIRST);

    assertThat(rows(flat.rows()))
        .containsExactly("NULL|NULL|0.04", "drama|false|0.02", "lost|NULL|0.03", "news|true|0.01");
    Fingerprint fingerprint = fingerprints().get(FIRST.from());
    assertThat(fingerprint.rows()).isEqualTo(5);
    assertThat(flat.days()).containsExactly(new SourceDay(FIRST.from(), fingerprint, 4, Map.of()));
    assertThat(flat.undatedRows()).isEqualTo(1);
    assertThat(rows(flat.snapshots().get("videos"))).containsExactly("1|news", "2|drama", "3|lost");

    FlatTable again = project.build(FIRST);
    assertThat(rows(again.rows())).isEqualTo(rows(flat.rows()));
    assertThat(again.days()).isEqualTo(flat.days());
    assertThat(again.undatedRows()).isEqualTo(1);
  }

  @Test
  void tellsWhetherALookupStillMatchesItsSnapshot() throws IOException {
    joined("left", "ms > 0");
    var snapshot = project.build(FIRST).snapshots().get("videos").files();
    try (FileSource source = project.source()) {
      var videos = project.model(source).joins().get(0).table();

      project.file("videos [1].csv", "genre;id\nlost;3\nnews;1\ndrama;2\n");
      assertThat(source.matchesSnapshot(videos, snapshot)).isTrue();
      project.file("videos [1].csv", "id,genre\n1,drama\n2,news\n3,lost\n");
      assertThat(source.matchesSnapshot(videos, snapshot)).isFalse();
    }
  }

  @Test
  void countsWhatInnerJoinsDrop() throws IOException {
    joined("inner", "page <> 'test'");
    FlatTable flat = project.build(FIRST.span(SECOND));
    assertThat(flat.days()).extracting(SourceDay::rows).containsExactly(2L, 1L);
    assertThat(flat.days())
        .extracting(SourceDay::dropped)
        .containsExactly(Map.of("v", 1L, "g", 2L), Map.of());

    // Without the video, the filter cannot be told, so those rows count.
    joined("inner", "v.genre = 'news'");
    assertThat(project.build(FIRST).days().get(0).dropped()).isEqualTo(Map.of("v", 2L, "g", 2L));
  }

  @Test
  void refusesAJoinOnlyWhereItMatchesARowTwice() throws IOException {
    joined("left", "ms > 0");
    project.file("videos [1].csv", "id,genre\n1,news\n2,drama\n2,news\n,a\n,b\n");

    assertRefused(BAD_DATA, () -> project.build(FIRST)).contains("'videos'", "(id) is '2'");
    assertThat(rows(project.build(SECOND).rows())).containsExactly("news|true|0.06");
  }

  @Test
  void aBadValueStopsOnlyItsDayAndTheCubesThatUseIt() throws IOException {
    project.file("views/2.csv", HEADER + "2024-03-02,a,oops,1\n2024-03-03,a,1,12x4\n");

    assertThat(rows(project.build(SECOND).rows())).containsExactly("a|1", "play|60");
    assertRefused(BAD_DATA, () -> project.build(day("2024-03-03"))).contains("views/2.csv, line 3");
  }

  @Test
  void explainsAnExpressionThatFails() throws IOException {
    project.cube(PLAIN.replace("sum(ms)", "sum(video * 9000000000000000000)"));

    assertRefused(BAD_DATA, () -> project.build(FIRST)).contains("'views'", "Overflow");
    assertThat(project.build(SECOND).rows().rows()).isEqualTo(1);
  }

  @Test
  void readsTextAndIntegerPartitionsByTheirFormat() throws IOException {
    project.cube(PLAIN.replace("dt,", "dt, partition_format: yyyyMMdd,"));
    project.file("views/1.csv", HEADER + "20240301,a,1,1\n20240302,b,1,2\n,c,1,3\n");
    assertThat(rows(project.build(SECOND).rows())).containsExactly("b|2");

    project.file("views/2.csv", HEADER + "2024031,a,1,1\n");
    assertRefused(BAD_DATA, () -> project.build(SECOND))
        .contains("views/2.csv, line 2, column 'dt': '2024031'", "yyyyMMdd");
  }

  @Test
  void aCubeWithoutAPartitionHasOneDay() throws IOException {
    FlatTable flat = project.cube(PLAIN.replace("partition: dt,", "")).build(DayRange.ALL);

    assertThat(flat.days()).extracting(SourceDay::day).containsExactly(DayRange.ALL.from());
    assertThat(flat.rows().rows()).isEqualTo(7);
    assertThat(flat.undatedRows()).isZero();
  }

  @Test
  void tellsWhichDaysHaveRows() throws IOException {
    project.file("views/2.csv", HEADER + "2024-03-05,a,1,1\n");
    try (FileSource source = project.source()) {
      CubeModel cube = project.model(source);
      for (int round = 0; round < 2; round++) {
        assertThat(source.hasRows(cube, SECOND)).isTrue();
        assertThat(source.hasRows(cube, day("2024-03-03"))).isFalse();
        assertThat(source.span(cube)).contains(FIRST.span(day("2024-03-05")));
      }
    }
    FlatTable empty = project.build(day("2024-03-03"));
    assertThat(empty.days()).isEmpty();
    assertThat(rows(empty.rows())).isEmpty();
  }

  @Test
  void fingerprintsFollowTheRowsAndNotTheFiles() throws IOException {
    project.file("views/1.csv", HEADER + "2024-03-01,a,1,1\n2024-03-01,b,2,2\n2024-03-02,c,3,3\n");
    Map<LocalDate, Fingerprint> before = fingerprints();

    project.file("views/1.csv", HEADER + "2024-03-02,c,3,3\n2024-03-01,b,2,2\n");
    project.file("views/2.csv", "MS;video;page;dt\r\n1;1;a;2024-03-01\r\n");
    assertThat(fingerprints()).isEqualTo(before);

    // The cube does not use the video, whose values change rows.
    project.file("views/1.csv", HEADER + "2024-03-02,c,3,3\n2024-03-01,b,1,2\n");
    project.file("views/2.csv", HEADER + "2024-03-01,a,2,1\n");
    assertThat(fingerprints().get(FIRST.from())).isNotEqualTo(before.get(FIRST.from()));
    assertThat(fingerprints().get(SECOND.from())).isEqualTo(before.get(SECOND.from()));
  }

  /** Segments keep these. If DuckDB's hash changes, so must the method's name. */
  @Test
  void fingerprintsAreThoseOfEarlierReleases() throws IOException {
    assertThat(fingerprints().get(FIRST.from()))
        .isEqualTo(new Fingerprint("duckdb-rows-1", 5, -9185459610641792698L));
  }

  @Test
  void aKnownFileOfAnotherDayIsNotParsedAgain() throws IOException {
    project.file("views/2.csv", HEADER + "2024-03-05,a,1,1\n");
    project.build(FIRST);
    List<Path> entries = cacheEntries();

    project.build(FIRST);
    assertThat(cacheEntries()).isEqualTo(entries);

    // Only the cache can know of this day, since every entry for that file is made to claim it.
    for (Path entry : entries) {
      String json = Files.readAllLines(entry).get(1).replace("2024-03-05", "2024-03-09");
      Files.write(entry, List.of(FileCache.digest(List.of(entry.getFileName(), json)), json));
    }
    assertThat(fingerprints()).containsKey(LocalDate.parse("2024-03-09"));
  }

  @Test
  void aDamagedOrUnwritableCacheIsOnlyAMiss() throws IOException {
    Map<LocalDate, Fingerprint> right = fingerprints();
    for (Path entry : cacheEntries()) {
      Files.writeString(
          entry, Files.readString(entry).replace("\"rows\":5", "\"rows\":6").replace("page", "x"));
    }
    assertThat(fingerprints()).isEqualTo(right);

    for (Path entry : cacheEntries()) {
      Files.delete(entry);
    }
    Files.delete(project.folder.resolve("cache"));
    project.file("cache", "a file in the folder's place");
    assertThat(fingerprints()).isEqualTo(right);
  }

  @Test
  void sourcesMayFillOneCacheAtOnce() throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(4);
    try {
      Callable<Map<LocalDate, Fingerprint>> task = this::fingerprints;
      for (var result : pool.invokeAll(Collections.nCopies(4, task))) {
        assertThat(result.get()).hasSize(2).isEqualTo(fingerprints());
      }
    } finally {
      pool.shutdown();
    }
    assertThat(cacheEntries()).hasSize(2);
  }

  private List<Path> cacheEntries() throws IOException {
    try (Stream<Path> entries = Files.list(project.folder.resolve("cache"))) {
      return entries.sorted().toList();
    }
  }

  @Test
  void theVersionChangesWithAnyFileOrSetting() throws IOException {
    joined("left", "ms > 0");
    String first = version();
    assertThat(version()).isEqualTo(first);

    Path lookup = project.folder.resolve("genres.csv");
    var modified = Files.getLastModifiedTime(lookup);
    Files.writeString(lookup, Files.readString(lookup).replace("news", "nows"));
    Files.setLastModifiedTime(lookup, modified);
    String second = version();
    assertThat(second).isNotEqualTo(first);

    Path definition = project.folder.resolve("cubeline.yaml");
    Files.writeString(definition, "# A comment moves every line.\n" + Files.readString(definition));
    assertThat(version()).isEqualTo(second);
    Files.writeString(definition, "timezone: Asia/Tokyo\n" + Files.readString(definition));
    assertThat(version()).isNotEqualTo(second);
  }

  private String version() throws IOException {
    try (FileSource source = project.source()) {
      return source.version(project.model(source), FIRST);
    }
  }

  @Test
  void aGlobMayStillFillButAMissingFileIsAMistake() throws IOException {
    joined("left", "ms > 0");
    Files.move(project.folder.resolve("genres.csv"), project.folder.resolve("genre.csv"));
    assertRefused(BAD_DEFINITION, project::rows)
        .contains("cubeline.yaml:4", "Did you mean 'genre.csv'");

    Files.delete(project.folder.resolve("views/1.csv"));
    assertRefused(SOURCE_NOT_READY, project::rows).contains("views/*.csv");

    project.cube(PLAIN.replace("views", "veiws"));
    assertRefused(BAD_DEFINITION, project::rows).contains("cubes/c.yaml:1", "Did you mean 'views'");
  }
}
