package io.cubeline.sources.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.cubeline.core.definition.Place;
import io.cubeline.core.definition.Project;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.time.DayRange;
import io.cubeline.expressions.CubeBinder;
import io.cubeline.sources.FlatTable;
import io.cubeline.sources.ParquetFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A project with one cube, named c, in a test's folder. Each call has a source of its own. */
final class TestProject {
  static final Configuration HADOOP = new Configuration();

  /** Reads results and writes Parquet input. */
  static final DuckDb CHECKER = new DuckDb();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(TestProject::closeChecker));
  }

  final Path folder;
  private int builds;

  TestProject(Path folder) {
    this.folder = folder;
  }

  private static void closeChecker() {
    try {
      CHECKER.close();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  static DayRange day(String day) {
    return DayRange.of(LocalDate.parse(day));
  }

  static AbstractStringAssert<?> assertRefused(ErrorCode code, ThrowingCallable call) {
    CubelineException refusal = catchThrowableOfType(CubelineException.class, call);
    assertThat(refusal).as("a refusal").isNotNull();
    assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
    return assertThat(refusal.getMessage());
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  TestProject file(String name, String text) throws IOException {
    return file(name, text.getBytes(UTF_8));
  }

  TestProject file(String name, byte[] bytes) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), bytes);
    return this;
  }

  TestProject parquet(String name, String query) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    CHECKER.writeParquet(query, folder.resolve(name));
    return this;
  }

  /** The table t, of all files in data/, with these further settings. */
  TestProject table(String settings) throws IOException {
    return file("cubeline.yaml", "tables: {t: {path: data, " + settings + "}}");
  }

  TestProject cube(String yaml) throws IOException {
    return file("cubes/c.yaml", yaml);
  }

  /** A cube of t with no partition. */
  TestProject dimensions(String names) throws IOException {
    return cube("{fact: t, dimensions: [" + names + "], measures: [count(*)]}");
  }

  org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path("file", null, folder.resolve(name).toString());
  }

  FileSource source() {
    return new FileSource(Project.load(folder).definition(), HADOOP, path("cache"));
  }

  CubeModel model(FileSource source) throws IOException {
    return CubeBinder.bind(Project.load(folder).cube("c"), source::schema);
  }

  String schema() throws IOException {
    try (FileSource source = source()) {
      return source.schema(new Written("t", new Place("test", 1, 1))).columns().stream()
          .map(column -> column.name() + " " + column.type())
          .collect(Collectors.joining(", "));
    }
  }

  FlatTable build(DayRange range) throws IOException {
    try (FileSource source = source()) {
      builds++;
      return source.writeFlatTable(
          model(source), range, path("rows" + builds), path("snapshots" + builds));
    }
  }

  List<String> rows() throws IOException {
    return rows(build(DayRange.ALL).rows());
  }

  /** Sorted, with | between the values. Cubeline's own columns are left out. */
  static List<String> rows(ParquetFiles parquet) throws IOException {
    List<Path> files = parquet.files().stream().map(f -> Path.of(f.toUri().getPath())).toList();
    List<String> rows =
        CHECKER.query(
            "SELECT concat_ws('|', *COLUMNS(*)) FROM (SELECT coalesce(CAST(COLUMNS(lambda c: c NOT LIKE"
                + (" 'cubeline$%') AS VARCHAR), 'NULL') FROM "
                    + Sql.parquet(files)
                    + ") ORDER BY 1"),
            row -> row.getString(1));
    assertThat((long) rows.size()).isEqualTo(parquet.rows());
    return rows;
  }
}
