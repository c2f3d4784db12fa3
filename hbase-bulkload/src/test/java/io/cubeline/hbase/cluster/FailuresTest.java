package io.cubeline.hbase.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.net.ConnectException;
import java.util.List;
import org.apache.hadoop.hbase.security.AccessDeniedException;
import org.apache.hadoop.ipc.RemoteException;
import org.junit.jupiter.api.Test;

class FailuresTest {
  @Test
  void aRefusalIsFoundBehindRetriesAndLosesTheServersStackTrace() {
    String name = AccessDeniedException.class.getName();
    RemoteException remote =
        new RemoteException(
            name, name + ": Insufficient permissions (user=etl)\n\tat a.B.c(B.java)");

    for (IOException cause : List.of(remote, remote.unwrapRemoteException())) {
      CubelineException explained = explain(new IOException("Failed after attempts=5", cause));
      assertThat(explained.code()).isEqualTo(ErrorCode.NOT_PERMITTED);
      assertThat(explained)
          .hasMessageStartingWith("HBase refused to read: Insufficient permissions (user=etl)")
          .hasMessageEndingWith("Grant it.")
          .hasMessageNotContaining("B.java");
    }
  }

  @Test
  void anythingElseIsWorthARetry() {
    CubelineException explained = explain(new IOException(new ConnectException("No answer")));

    assertThat(explained.code()).isEqualTo(ErrorCode.UNAVAILABLE);
    assertThat(explained)
        .hasMessage("HBase could not read: No answer (ConnectException). Start it.");
  }

  private static CubelineException explain(IOException failure) {
    return Failures.explain(failure, "HBase", "read", "Grant it.", "Start it.");
  }
}
