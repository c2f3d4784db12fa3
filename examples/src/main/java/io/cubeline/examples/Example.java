package io.cubeline.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.time.DayRange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A bundled project with one cube, and the generator of its data. */
public final class Example {
  /** The one that {@code demo} builds. */
  public static final Example VIDEO =
      new Example("video", "events", VideoEvents.DAYS, VideoEvents::files);

  private static final String QUERIES = "queries.sql";

  private final String name;
  private final String cube;
  private final DayRange days;
  private final Supplier<Map<String, String>> data;

  /**
   * A query to show.
   *
   * @param sql without a closing semicolon
   */
  public record Query(String title, String sql) {}

  private Example(String name, String cube, DayRange days, Supplier<Map<String, String>> data) {
    this.name = name;
    this.cube = cube;
    this.days = days;
    this.data = data;
  }

  public static List<Example> all() {
    return List.of(VIDEO);
  }

  public String name() {
    return name;
  }

  public String cube() {
    return cube;
  }

  /** The days that have data. */
  public DayRange days() {
    return days;
  }

  /** Those of {@code queries.sql}, each of which has a comment line for its title. */
  public List<Query> queries() throws IOException {
    return Splitter.on(';')
        .trimResults()
        .omitEmptyStrings()
        .splitToStream(resource(QUERIES))
        .map(text -> text.split("\\R", 2))
        .map(lines -> new Query(lines[0].replaceFirst("^-- ", ""), lines[1]))
        .toList();
  }

  /**
   * Writes the project and its data. It may be written again to the same folder, but a file that
   * has other content is never overwritten.
   */
  public void writeTo(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>(data.get());
    for (String file : List.of("cubeline.yaml", "cubes/" + cube + ".yaml", "README.md", QUERIES)) {
      files.put(file, resource(file));
    }
    for (var file : files.entrySet()) {
      checkFree(folder, folder.resolve(file.getKey()), file.getValue());
    }
    for (var file : files.entrySet()) {
      Path path = folder.resolve(file.getKey());
      if (!Files.exists(path)) {
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue());
      }
    }
  }

  private void checkFree(Path folder, Path file, String content) throws IOException {
    boolean free =
        Files.isRegularFile(file)
            ? Arrays.equals(Files.readAllBytes(file), content.getBytes(UTF_8))
            : !Files.exists(file) && !Files.isRegularFile(folder);
    if (!free) {
      throw new CubelineException(
          ErrorCode.BAD_CALL,
          (Files.isRegularFile(folder) ? folder : file)
              + " exists and is not the example's. Name another folder, or move it away.");
    }
  }

  private String resource(String file) throws IOException {
    return Resources.toString(Resources.getResource(Example.class, name + "/" + file), UTF_8);
  }

  @Override
  public String toString() {
    return name;
  }
}
