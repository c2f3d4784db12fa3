package io.cubeline.jobs.yarn;

import com.google.common.base.Strings;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** Explains why YARN turned an application away. It says so only in words. */
final class QueueErrors {
  private static final Pattern WRONG_QUEUE =
      Pattern.compile("unknown queue|non-leaf queue|is not a leaf queue|queue placement");
  private static final Pattern FULL_QUEUE =
      Pattern.compile("already has \\d+ applications|is STOPPED");

  private QueueErrors() {}

  /** Throws the explanation if there is one, and otherwise returns the failure. */
  static IOException explain(IOException failure, Configuration settings) {
    String message = Strings.nullToEmpty(failure.getMessage());
    String said =
        "YARN refused the job: "
            + message.lines().findFirst().orElse("").replaceFirst("^.*Exception: ", "")
            + "\n";
    if (WRONG_QUEUE.matcher(message).find()) {
      String queue = settings.get(MRJobConfig.QUEUE_NAME);
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          said + "Set the target's 'hadoop.queue' to a leaf queue, in place of '" + queue + "'.",
          failure);
    }
    if (FULL_QUEUE.matcher(message).find()) {
      throw new CubelineException(
          ErrorCode.UNAVAILABLE, said + "Try again once the queue takes applications.", failure);
    }
    if (message.contains("Invalid resource request")) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          said + "Lower yarn.app.mapreduce.am.resource.mb in the target's 'hadoop.properties'.",
          failure);
    }
    return failure;
  }
}
