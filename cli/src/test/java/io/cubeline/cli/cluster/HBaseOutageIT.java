package io.cubeline.cli.cluster;

import static io.cubeline.cli.cluster.HBaseProject.BY_CITY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.cubeline.sandbox.cluster.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class HBaseOutageIT {
  private static final String OLD = "[[\"Lima\",2,40,2],[\"Oslo\",1,20,1]]";

  @TempDir Path folder;

  @Test
  void withHBaseDownALoadWaitsForItsRetryAndTheOldSegmentIsServed(TestSandbox sandbox)
      throws IOException {
    try (HBaseProject project = new HBaseProject(sandbox, folder)) {
      project.build("2024-03-01");
      project.writeSales(List.of("2024-03-01,Pune,7,70"));
      project.steps("prepare", "copy-hfiles");

      sandbox.sandbox().stop(Server.HBASE);
      try {
        project.step("bulkload").failed(75, "HBase at 127.0.0.1:", "Then try again");
        JsonNode answer = project.query(BY_CITY);
        assertThat(answer.get("rows").toString()).isEqualTo(OLD);
        assertThat(answer.get("warnings").toString()).contains("read instead of HBase");
      } finally {
        sandbox.sandbox().startCluster();
      }

      assertThat(project.rowsFromHBase(BY_CITY)).isEqualTo(OLD);
      assertThat(project.stagedFiles()).as("the copy, kept for the retry").hasSize(2);
      project.steps("bulkload", "cleanup");
      assertThat(project.rowsFromHBase(BY_CITY)).isEqualTo("[[\"Pune\",1,70,1]]");
    }
  }

  @Test
  void aFileSystemThatIsDownIsNotNowAndAnHBaseThatHangsDoesNotOutlastTheTimeLimit(
      TestSandbox sandbox) throws IOException {
    try (HBaseProject project = new HBaseProject(sandbox, folder)) {
      project.steps("prepare", "convert-hfiles");
      Object staging = project.hbaseSettings.get("staging");
      int closedPort;
      try (ServerSocket socket = listen()) {
        closedPort = socket.getLocalPort();
      }
      project.hbaseSettings.put("staging", "hdfs://127.0.0.1:" + closedPort + "/tmp");
      project.step("copy-hfiles").failed(75, "Connection refused", "HBase's HDFS is up");

      project.hbaseSettings.put("staging", staging);
      project.steps("copy-hfiles", "publish");
      try (ServerSocket silent = listen()) {
        project.hbaseProperties.put(
            "hbase.zookeeper.property.clientPort", String.valueOf(silent.getLocalPort()));
        project.run("query", BY_CITY, "--max-seconds", "2").failed(2, "its limit of 2 seconds");
      }
    }
  }

  private static ServerSocket listen() throws IOException {
    return new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
  }
}
