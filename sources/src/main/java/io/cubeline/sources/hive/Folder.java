package io.cubeline.sources.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * The files of a partition, or of a table that has none.
 *
 * @param name the partition's, or the table's
 * @param files those that Hive reads and that are not empty, by name
 * @param changed when a file was last written, or else when the partition was added
 */
record Folder(String name, Path path, List<Folder.File> files, Instant changed) {
  /** A file of no rows still has a header or a footer, which is shorter than this. */
  private static final long SURELY_HAS_ROWS = 256 * 1024;

  /** Its name is relative to the folder. */
  record File(String name, long bytes, long modified) {}

  static Folder list(String name, Path path, int createdSeconds, Configuration configuration)
      throws IOException {
    List<File> found = new ArrayList<>();
    collect(path.getFileSystem(configuration), path, "", found);
    found.sort(Comparator.comparing(File::name));
    long changed = found.stream().mapToLong(File::modified).max().orElse(createdSeconds * 1000L);
    return new Folder(
        name,
        path,
        found.stream().filter(file -> file.bytes > 0).toList(),
        Instant.ofEpochMilli(changed));
  }

  private static void collect(FileSystem fileSystem, Path folder, String prefix, List<File> found)
      throws IOException {
    FileStatus[] entries;
    try {
      entries = fileSystem.listStatus(folder, Folder::isVisible);
    } catch (FileNotFoundException e) {
      return; // Hive reads a partition without a folder as empty.
    }
    for (FileStatus entry : entries) {
      String name = prefix + entry.getPath().getName();
      if (entry.isDirectory()) {
        collect(fileSystem, entry.getPath(), name + "/", found);
      } else {
        found.add(new File(name, entry.getLen(), entry.getModificationTime()));
      }
    }
  }

  private static boolean isVisible(Path path) {
    return !path.getName().startsWith("_") && !path.getName().startsWith(".");
  }

  boolean surelyHasRows() {
    return files.stream().anyMatch(file -> file.bytes >= SURELY_HAS_ROWS);
  }

  /** Of the files' names, sizes and times. */
  static long digest(Collection<Folder> folders) {
    Hasher hasher = Hashing.sha256().newHasher();
    for (Folder folder : folders.stream().sorted(Comparator.comparing(Folder::name)).toList()) {
      for (File file : folder.files) {
        hasher
            .putString(folder.name + "/" + file.name + "\n", UTF_8)
            .putLong(file.bytes)
            .putLong(file.modified);
      }
    }
    return hasher.hash().asLong();
  }
}
