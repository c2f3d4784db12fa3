package io.cubeline.sources.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.cubeline.core.model.TableSchema;
import io.cubeline.core.model.TableSchema.Column;
import io.cubeline.sources.files.TableExport;
import io.cubeline.sources.files.TableExport.Part;
import io.cubeline.sources.hive.HiveSession;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.common.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A file table as Hive will hold it: an external Parquet table with one file in each partition.
 * Files are named after their rows, so a new copy leaves those of unchanged days as they are.
 *
 * @param key null if it has no partitions
 */
record HiveTableCopy(TableExport rows, @Nullable Column key, List<Part> parts) {
  private static final int MOST_PARTITIONS = 10_000;
  private static final String NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__";

  /** It is partitioned by the key, unless that would lose something. */
  static HiveTableCopy of(TableExport rows, @Nullable Column key, Consumer<String> warnings)
      throws IOException {
    if (key != null) {
      List<Part> parts = rows.splitBy(key, MOST_PARTITIONS + 1);
      Optional<String> obstacle = obstacle(rows.schema(), parts);
      if (obstacle.isEmpty()) {
        return new HiveTableCopy(rows, key, parts);
      }
      warnings.accept(
          ("The table '" + rows.schema().name() + "' is not partitioned by '" + key.name())
              + ("', which " + obstacle.get() + "."));
    }
    return new HiveTableCopy(rows, null, List.of(rows.whole()));
  }

  private static Optional<String> obstacle(TableSchema schema, List<Part> parts) {
    if (schema.columns().size() == 1) {
      return Optional.of("is its only column");
    }
    if (parts.size() > MOST_PARTITIONS) {
      return Optional.of("has more than " + MOST_PARTITIONS + " values");
    }
    return parts.stream()
        .map(Part::value)
        .filter(value -> "".equals(value) || NULL_PARTITION.equals(value))
        .findFirst()
        .map(value -> "holds '" + value + "', a value that Hive would turn into NULL");
  }

  /** A name for its folder, which is another one whenever the table must be created anew. */
  String folderName() {
    String name = rows.schema().name().toLowerCase(Locale.ROOT);
    return name.replaceAll("[^a-z0-9_]", "_")
        + "-"
        + Hashing.sha256().hashString(name + layout(), UTF_8).toString().substring(0, 12);
  }

  String createStatement(String quotedName, Path folder) {
    return ("CREATE EXTERNAL TABLE " + quotedName + layout())
        + (" STORED AS PARQUET LOCATION '" + folder + "'")
        + " TBLPROPERTIES ('parquet.column.index.access' = 'true', 'external.table.purge' = 'true')";
  }

  /** Makes the folder hold this copy's files, and nothing else. */
  void writeTo(FileSystem fileSystem, Path folder) throws IOException {
    fileSystem.mkdirs(folder);
    Set<Path> partitions = new HashSet<>();
    for (Part part : parts) {
      Path partition = key == null ? folder : new Path(folder, partitionName(key, part));
      Path file = new Path(partition, part.digest() + ".parquet");
      if (!fileSystem.exists(file)) {
        Path draft = new Path(folder, ".draft-" + UUID.randomUUID());
        rows.write(part, draft);
        fileSystem.mkdirs(partition);
        if (!fileSystem.rename(draft, file) && !fileSystem.exists(file)) {
          throw new IOException("Could not rename " + draft + " to " + file);
        }
      }
      keepOnly(Set.of(file), fileSystem, partition);
      partitions.add(partition);
    }
    if (key != null) {
      keepOnly(partitions, fileSystem, folder);
    }
  }

  private static void keepOnly(Set<Path> kept, FileSystem fileSystem, Path folder)
      throws IOException {
    for (FileStatus entry : fileSystem.listStatus(folder)) {
      if (!kept.contains(entry.getPath())) {
        fileSystem.delete(entry.getPath(), true);
      }
    }
  }

  private static String partitionName(Column key, Part part) {
    return FileUtils.escapePathName(key.name().toLowerCase(Locale.ROOT))
        + "="
        + FileUtils.escapePathName(requireNonNullElse(part.value(), NULL_PARTITION));
  }

  private String layout() {
    return rows.schema().columns().stream()
            .filter(column -> !column.equals(key))
            .map(HiveTableCopy::declaration)
            .collect(joining(", ", " (", ")"))
        + (key == null ? "" : " PARTITIONED BY (" + declaration(key) + ")");
  }

  private static String declaration(Column column) {
    return HiveSession.name(column.name()) + " " + column.type();
  }
}
