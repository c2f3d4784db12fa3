package io.cubeline.core.catalog;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.storage.CommitChain;
import io.cubeline.core.storage.JsonFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whole states, saved now and then so that readers need not replay every commit. They follow from
 * the commits, so only the newest are kept, and losing one loses nothing.
 */
final class Checkpoints {
  static final int INTERVAL = 50;

  private static final Logger LOG = LoggerFactory.getLogger(Checkpoints.class);
  private static final int KEPT = 2;

  private final FileSystem fileSystem;
  private final JsonFiles files;
  private final Path folder;

  Checkpoints(FileSystem fileSystem, Path folder) {
    this.fileSystem = fileSystem;
    this.files = new JsonFiles(fileSystem);
    this.folder = folder;
  }

  CubeState newest() throws IOException {
    for (Path path : newestFirst()) {
      try {
        Optional<CubeState> state = files.find(path, CubeState.class);
        if (state.isPresent()) {
          return state.get();
        }
      } catch (CubelineException e) {
        if (e.code() != ErrorCode.DAMAGED_FILE) {
          throw e;
        }
        LOG.warn("Passing over a damaged checkpoint", e);
      }
    }
    return CubeState.EMPTY;
  }

  /** Saves the state if one is due. Its commit has succeeded, so trouble here is only logged. */
  void offer(CubeState state) {
    if (state.version() % INTERVAL != 0) {
      return;
    }
    try {
      files.createIfAbsent(new Path(folder, CommitChain.fileName(state.version())), state);
      for (Path old : newestFirst().stream().skip(KEPT).toList()) {
        fileSystem.delete(old, false);
      }
    } catch (IOException e) {
      LOG.warn("Could not write a checkpoint in {}", folder, e);
    }
  }

  private List<Path> newestFirst() throws IOException {
    try {
      return Arrays.stream(fileSystem.listStatus(folder))
          .map(FileStatus::getPath)
          .filter(path -> path.getName().matches("\\d+\\.json"))
          .sorted(Comparator.comparing(Path::getName).reversed())
          .toList();
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }
}
