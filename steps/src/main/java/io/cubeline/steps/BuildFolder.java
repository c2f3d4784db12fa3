package io.cubeline.steps;

import io.cubeline.core.catalog.Build;
import io.cubeline.core.plan.Step;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.storage.JsonFiles;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A build's files: all that its steps share. */
final class BuildFolder {
  private final FileSystem fileSystem;
  private final JsonFiles files;
  private final Path root;

  BuildFolder(Warehouse warehouse, String cube, Build build) {
    this.fileSystem = warehouse.fileSystem();
    this.files = new JsonFiles(fileSystem);
    this.root = new Path(warehouse.cubeFolder(cube), "builds/" + build.id());
  }

  /** For an attempt's files that only the build needs. */
  Path work(String attempt) {
    return new Path(root, "work/" + attempt);
  }

  /** For an attempt's files that become part of the segment. */
  Path data(String attempt) {
    return new Path(root, "data/" + attempt);
  }

  Optional<Manifest> manifest(Step step) throws IOException {
    return files.find(manifestPath(step), Manifest.class);
  }

  /** Returns false if another attempt has won the step. */
  boolean commit(Step step, Manifest manifest) throws IOException {
    return files.createIfAbsent(manifestPath(step), manifest);
  }

  /** Returns the file's path. Every attempt derives the same segment from the same manifests. */
  Path storeSegment(Segment segment) throws IOException {
    files.createIfAbsent(segmentPath(), segment);
    return segmentPath();
  }

  /** The files of the segment that the build has published. */
  List<StoredFile> segmentFiles() throws IOException {
    return files.read(segmentPath(), Segment.class).files();
  }

  /** Deletes the files of an attempt that is known not to have won. */
  void discard(String attempt) throws IOException {
    fileSystem.delete(work(attempt), true);
    fileSystem.delete(data(attempt), true);
  }

  /**
   * For a build that has ended: deletes all work files, and each attempt's data with none of these.
   */
  void clean(List<StoredFile> kept) throws IOException {
    fileSystem.delete(new Path(root, "work"), true);
    FileStatus[] attempts;
    try {
      attempts = fileSystem.listStatus(new Path(root, "data"));
    } catch (FileNotFoundException e) {
      return;
    }
    for (FileStatus attempt : attempts) {
      String inside = "/data/" + attempt.getPath().getName() + "/";
      if (kept.stream().noneMatch(file -> file.path().contains(inside))) {
        fileSystem.delete(attempt.getPath(), true);
      }
    }
  }

  Path segmentPath() {
    return new Path(root, "segment.json");
  }

  private Path manifestPath(Step step) {
    return new Path(root, "manifests/" + step.name() + ".json");
  }
}
