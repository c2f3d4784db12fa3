package io.cubeline.core.cluster;

import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.ipc.RetriableException;
import org.apache.hadoop.ipc.StandbyException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.KerberosAuthException;
import org.jspecify.annotations.Nullable;

/** Tells a server that is down, or that says no, from other failures. */
public final class ServerErrors {
  private static final List<Class<? extends IOException>> UNREACHABLE =
      List.of(
          ConnectException.class,
          NoRouteToHostException.class,
          SocketTimeoutException.class,
          StandbyException.class,
          RetriableException.class);

  private ServerErrors() {}

  /** The failure as users should read it, if it has such a cause. */
  public static Optional<CubelineException> explain(Throwable failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof CubelineException explained) {
        return Optional.of(explained);
      }
    }
    return Throwables.getCausalChain(failure).stream()
        .flatMap(cause -> Stream.ofNullable(recognize(cause)))
        .findFirst();
  }

  private static @Nullable CubelineException recognize(Throwable cause) {
    if (cause instanceof UnknownHostException) {
      return explained(
          ErrorCode.UNAVAILABLE,
          "A host or name service is unknown",
          cause,
          "Check the target's addresses, and that its hdfs-site.xml defines every name service.");
    }
    if (UNREACHABLE.stream()
            .anyMatch(kind -> is(cause, kind.getSimpleName()) || kind.isInstance(cause))
        || is(cause, "SafeModeException")) {
      return explained(
          ErrorCode.UNAVAILABLE,
          "A server cannot serve now",
          cause,
          "Try again once it is up, or check the target's addresses.");
    }
    if (cause instanceof UnsupportedFileSystemException) {
      return explained(
          ErrorCode.BAD_DEFINITION,
          "A URI cannot be opened",
          cause,
          "Check the target's URIs: hdfs, viewfs, webhdfs and file are known.");
    }
    if (cause instanceof KerberosAuthException) {
      return explained(
          ErrorCode.NOT_PERMITTED,
          "The Kerberos login failed",
          cause,
          "Check the target's principal and keytab, and this machine's krb5.conf and clock.");
    }
    if (cause instanceof AccessControlException || is(cause, "AccessControlException")) {
      return explained(
          ErrorCode.NOT_PERMITTED,
          "A server refused",
          cause,
          "Ask its administrator for the permission, or log in as a user who has it.");
    }
    return null;
  }

  /** Some exceptions of a server arrive only as their names. */
  private static boolean is(Throwable cause, String simpleName) {
    String name =
        cause instanceof RemoteException remote
            ? remote.getClassName()
            : cause.getClass().getName();
    return name != null && name.endsWith("." + simpleName);
  }

  private static CubelineException explained(
      ErrorCode code, String what, Throwable cause, String cure) {
    // A server's message goes on with its stack trace, and a client's with a link.
    String detail =
        Strings.nullToEmpty(cause.getMessage())
            .replaceFirst("(?s)(\\R|; For more details see:).*", "")
            .replaceFirst("[.\\s]+$", "");
    return new CubelineException(code, what + ": " + detail + ". " + cure, cause);
  }
}
