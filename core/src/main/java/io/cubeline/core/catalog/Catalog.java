package io.cubeline.core.catalog;

import com.google.common.hash.Hashing;
import io.cubeline.core.model.CubeModel;
import io.cubeline.core.segment.Segment;
import io.cubeline.core.storage.CommitChain;
import io.cubeline.core.storage.Json;
import io.cubeline.core.storage.JsonFiles;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A cube's history: a chain of commits in the warehouse, and the files that they refer to. */
public final class Catalog {
  private final Warehouse warehouse;
  private final JsonFiles files;
  private final Path folder;
  private final CommitChain<Commit> commits;
  private final Checkpoints checkpoints;

  /** The time and the user are for people to read. Order comes from the commit's number alone. */
  private record Commit(Instant time, String user, Change change) {}

  /** Decides on a change from the cube's current state. It is asked again after each conflict. */
  @FunctionalInterface
  public interface Decision {
    /** Returns nothing to commit nothing. */
    Optional<Change> decide(CubeState current) throws IOException;
  }

  public Catalog(Warehouse warehouse, String cube) {
    FileSystem fileSystem = warehouse.fileSystem();
    this.warehouse = warehouse;
    this.files = new JsonFiles(fileSystem);
    this.folder = new Path(warehouse.cubeFolder(cube), "catalog");
    this.commits = new CommitChain<>(fileSystem, new Path(folder, "commits"), Commit.class);
    this.checkpoints = new Checkpoints(fileSystem, new Path(folder, "checkpoints"));
  }

  /** The newest version. A cube that was never built has version 0 and no segments. */
  public CubeState state() throws IOException {
    return refresh(checkpoints.newest());
  }

  /** Brings a state that was read earlier up to date, reading only the commits since. */
  public CubeState refresh(CubeState known) throws IOException {
    CubeState state = known;
    for (Commit commit : commits.after(known.version())) {
      state = commit.change.applyTo(state);
    }
    return state;
  }

  /**
   * Commits what the decision returns, atomically, and returns the state that results.
   *
   * @throws IOException if the outcome is unknown; the caller must then delete nothing
   */
  public CubeState commit(Decision decision) throws IOException {
    // No limit on the turns: each conflict means that another writer has committed.
    for (CubeState state = state(); ; state = refresh(state)) {
      Optional<Change> change = decision.decide(state);
      if (change.isEmpty()) {
        return state;
      }
      CubeState next = change.get().applyTo(state);
      Commit commit = new Commit(Instant.now(), System.getProperty("user.name"), change.get());
      if (commits.tryCommit(next.version(), commit)) {
        checkpoints.offer(next);
        return next;
      }
    }
  }

  /** Stores a definition, and returns its key. Equal definitions share one key and one file. */
  public String store(CubeModel model) throws IOException {
    String key = Hashing.sha256().hashBytes(Json.write(model)).toString().substring(0, 32);
    files.createIfAbsent(definitionPath(key), model);
    return key;
  }

  /** The definition with this key. It never changes, so it can be cached. */
  public CubeModel model(String key) throws IOException {
    return files.read(definitionPath(key), CubeModel.class);
  }

  /** A segment's details. They never change, so they can be cached. */
  public Segment segment(LiveSegment segment) throws IOException {
    return files.read(warehouse.resolve(segment.details()), Segment.class);
  }

  private Path definitionPath(String key) {
    return new Path(folder, "definitions/" + key + ".json");
  }
}
