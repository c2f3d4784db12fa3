package io.cubeline.hbase.cluster;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.ietf.jgss.GSSException;

/** Tells a server's refusal from its absence, and words both. */
final class Failures {
  private static final int LONGEST_REASON = 300;

  private static final Set<String> REFUSALS =
      Stream.of(
              AccessDeniedException.class,
              AccessControlException.class,
              java.nio.file.AccessDeniedException.class,
              SaslException.class,
              GSSException.class)
          .map(Class::getName)
          .collect(Collectors.toUnmodifiableSet());

  private Failures() {}

  /**
   * Explains a failed call.
   *
   * @param server as the subject of a sentence
   * @param action what was asked of it, as in "create the table t"
   * @param grant the cure for a refusal
   * @param check the cure for anything else
   */
  static CubelineException explain(
      Throwable failure, String server, String action, String grant, String check) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (REFUSALS.contains(kind(cause))) {
        return new CubelineException(
            ErrorCode.NOT_PERMITTED,
            server + " refused to " + action + ": " + reason(cause) + ". " + grant,
            failure);
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    return new CubelineException(
        root instanceof UnsupportedFileSystemException
            ? ErrorCode.BAD_DEFINITION
            : ErrorCode.UNAVAILABLE,
        server + " could not " + action + ": " + reason(root) + ". " + check,
        failure);
  }

  private static String kind(Throwable failure) {
    return failure instanceof RemoteException remote
        ? String.valueOf(remote.getClassName())
        : failure.getClass().getName();
  }

  /** A server's message goes on with its stack trace, which belongs in the log. */
  private static String reason(Throwable failure) {
    String line = Strings.nullToEmpty(failure.getMessage()).lines().findFirst().orElse("").strip();
    String words = line.replaceAll("^([a-z]+\\.)+[\\w$]+Exception: |\\.$", "");
    String name = failure.getClass().getSimpleName();
    return words.isEmpty() ? name : Ascii.truncate(words, LONGEST_REASON, "…") + " (" + name + ")";
  }
}
