package io.cubeline.jobs;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.cubeline.core.cluster.ServerErrors;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.util.Optional;

/**
 * Why an attempt at a task failed. Neither the local runner nor the ResourceManager passes that on.
 */
record TaskFailure(ErrorCode code, String message) {
  static TaskFailure of(Throwable failure, boolean inContainer) {
    Optional<CubelineException> explained = ServerErrors.explain(failure);
    if (explained.isPresent()) {
      return new TaskFailure(
          explained.get().code(), Strings.nullToEmpty(explained.get().getMessage()));
    }
    Throwable root = Throwables.getRootCause(failure);
    String memory =
        inContainer
            ? " Raise mapreduce.map.memory.mb and mapreduce.reduce.memory.mb in the target's overrides."
            : " Give it more heap, as with CUBELINE_OPTS=-Xmx4g.";
    return new TaskFailure(
        ErrorCode.JOB_FAILED,
        "A task failed: " + root + "." + (root instanceof OutOfMemoryError ? memory : ""));
  }
}
