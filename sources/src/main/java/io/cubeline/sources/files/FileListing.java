package io.cubeline.sources.files;

import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.Written;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.error.Spelling;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds the files that a table's path stands for. */
final class FileListing {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

  /** What writers leave beside data: markers, checksums, unfinished output and Excel's locks. */
  private static final Pattern NOT_DATA = Pattern.compile("(?s)([._]|~\\$).*");

  private FileListing() {}

  /** In the order of their names. A folder stands for all files under it. */
  static List<DataFile> of(FileTable table) throws IOException {
    String glob = table.path().text();
    if (glob.contains("://")) {
      throw table
          .path()
          .error("'" + glob + "' is not a local path. Copy the files to this machine.");
    }
    try {
      Path pattern = Path.of(glob);
      List<String> parts = new ArrayList<>();
      pattern.forEach(part -> parts.add(part.toString()));
      SortedSet<Path> found = new TreeSet<>();
      collect(pattern.isAbsolute() ? pattern.getRoot() : table.folder(), parts, found);
      List<DataFile> files = new ArrayList<>();
      for (Path file : found) {
        describe(table.folder().normalize(), file, files);
      }
      return List.copyOf(files);
    } catch (PatternSyntaxException e) {
      throw table.path().error("'" + glob + "' is not a valid glob: " + e.getDescription() + ".");
    } catch (InvalidPathException e) {
      throw table.path().error("'" + glob + "' is not a valid path: " + e.getReason() + ".");
    } catch (AccessDeniedException e) {
      throw table.path().error("Permission to read " + e.getFile() + " was denied.");
    }
  }

  /** Why a table has no files. Those of a glob or a folder may be still to come. */
  static CubelineException noFiles(FileTable table) {
    Written path = table.path();
    Path absolute = table.folder().resolve(path.text());
    if (WILDCARD.matcher(path.text()).find() || Files.isDirectory(absolute)) {
      return path.place()
          .error(
              ErrorCode.SOURCE_NOT_READY,
              ("The table '" + table.name() + "' has no files yet: nothing matches " + absolute)
                  + ". Wait for them, or correct its path.");
    }
    Path folder = absolute.getParent();
    String[] beside = folder == null ? null : folder.toFile().list();
    return path.error(
        ("The file of the table '" + table.name() + "' does not exist: " + absolute + ".")
            + Spelling.nearest(
                    String.valueOf(absolute.getFileName()),
                    beside == null ? List.of() : List.of(beside))
                .map(name -> " Did you mean '" + name + "'?")
                .orElse(" Put it there, or correct the path."));
  }

  private static void collect(Path at, List<String> parts, SortedSet<Path> found)
      throws IOException {
    if (!Files.isDirectory(at)) {
      if (parts.isEmpty() && Files.isRegularFile(at)) {
        found.add(at.normalize());
      }
      return;
    }
    if (parts.isEmpty()) {
      for (Path child : children(at, "*")) {
        if (!isLinkedFolder(child)) {
          collect(child, parts, found);
        }
      }
      return;
    }
    String part = parts.get(0);
    List<String> rest = parts.subList(1, parts.size());
    if (part.equals("**")) {
      collect(at, rest, found);
      for (Path child : children(at, "*")) {
        if (!isLinkedFolder(child)) {
          collect(child, parts, found);
        }
      }
    } else if (Files.exists(at.resolve(part)) || !WILDCARD.matcher(part).find()) {
      collect(at.resolve(part), rest, found);
    } else {
      for (Path child : children(at, part)) {
        collect(child, rest, found);
      }
    }
  }

  /** Following these to any depth could go round for ever. */
  private static boolean isLinkedFolder(Path path) {
    return Files.isSymbolicLink(path) && Files.isDirectory(path);
  }

  private static List<Path> children(Path folder, String glob) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      for (Path entry : entries) {
        if (NOT_DATA.matcher(glob).matches()
            || !NOT_DATA.matcher(entry.getFileName().toString()).matches()) {
          children.add(entry);
        }
      }
    }
    return children;
  }

  private static void describe(Path project, Path file, List<DataFile> files) throws IOException {
    try {
      // The time of the last change also moves when a copy keeps the size and the modified time.
      boolean unix = file.getFileSystem().supportedFileAttributeViews().contains("unix");
      String attributes = unix ? "unix:lastModifiedTime,ctime" : "lastModifiedTime,creationTime";
      String stamp = new TreeMap<>(Files.readAttributes(file, attributes)).values().toString();
      long size = Files.readAttributes(file, BasicFileAttributes.class).size();
      if (!Files.isReadable(file)) {
        throw new AccessDeniedException(file.toString());
      }
      Path name = file.startsWith(project) ? project.relativize(file) : file;
      files.add(new DataFile(file, name.toString(), size, stamp));
    } catch (NoSuchFileException e) {
      // It went while the folder was being listed, which is the same as having gone before.
    }
  }
}
