package io.cubeline.templates.airflow;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.templates.RenderedFile;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Gets a rendered file to Airflow, and waits until Airflow has imported that very text. */
public final class Deployment {
  private static final Pattern PROJECT_LINE = Pattern.compile("(?m)^PROJECT = .*$");

  private final RemoteDag dag;
  private final RenderedFile file;
  private final String name;
  private final Duration limit;

  public Deployment(RemoteDag dag, RenderedFile file, Duration limit) {
    this.dag = dag;
    this.file = file;
    this.name = String.valueOf(file.path().getFileName());
    this.limit = limit;
  }

  public void copy() throws IOException {
    Optional<RemoteDag.ImportError> before = dag.importError(name);
    if (!file.isCurrent()) {
      file.write();
    }
    await(before, UnaryOperator.identity());
  }

  /**
   * Waits for a file that something else delivers.
   *
   * @param anywhere whether it may have been rendered into any folder, and so have its own way to
   *     the project
   */
  public void awaitDelivery(boolean anywhere) throws IOException {
    await(
        dag.importError(name), text -> anywhere ? PROJECT_LINE.matcher(text).replaceAll("") : text);
  }

  /** An error from before is an earlier file's, until Airflow has met it again. */
  private void await(Optional<RemoteDag.ImportError> before, UnaryOperator<String> compared)
      throws IOException {
    Optional<String> wanted = Optional.of(file.text()).map(compared).map(String::strip);
    long start = System.nanoTime();
    while (!dag.source().map(compared).map(String::strip).equals(wanted)) {
      boolean late = System.nanoTime() - start > limit.toNanos();
      Optional<RemoteDag.ImportError> error = dag.importError(name);
      if (error.isPresent() && (late || !error.equals(before))) {
        throw new CubelineException(
            ErrorCode.BAD_DEFINITION,
            "Airflow cannot import "
                + name
                + ". Mend this, and deploy again:\n"
                + error.get().trace().strip());
      }
      if (late) {
        throw new CubelineException(
            ErrorCode.UNAVAILABLE,
            ("Airflow has not imported this version of "
                    + name
                    + " in "
                    + limit.toSeconds()
                    + " s.")
                + " Check that the file reaches its DAG folder unchanged, or raise --max-seconds.");
      }
      dag.pause();
    }
  }
}
