package io.cubeline.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.cubeline.cli.CommandRun;
import io.cubeline.core.cluster.SiteFiles;
import io.cubeline.sandbox.cluster.Cluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SandboxExtension.class)
class SandboxIT {
  private static final byte[] CELL = {'c'};

  private final TestSandbox sandbox;
  @TempDir Path folder;

  SandboxIT(TestSandbox sandbox) {
    this.sandbox = sandbox;
  }

  @Test
  void statusNamesEveryServerOnLoopback() throws IOException {
    JsonNode services =
        sandbox
            .run(folder, "sandbox", "status", "--format", "json")
            .succeeded()
            .json()
            .get("services");

    assertThat(services.findValuesAsText("name"))
        .containsExactly(
            "hdfs", "yarn", "yarn-web", "hbase-hdfs", "metastore", "hiveserver2", "hbase");
    assertThat(services.findValuesAsText("address")).allMatch(each -> each.contains("127.0.0.1:"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void serversAndContainersListenOnlyOnLoopback() throws Exception {
    Set<String> addresses = new TreeSet<>();
    Set<String> ofContainers = new TreeSet<>();
    CompletableFuture<CommandRun> job = runJob();
    while (!job.isDone()) {
      for (ProcessHandle jvm : jvms()) {
        Set<String> own = Sockets.listeningAddresses(jvm);
        addresses.addAll(own);
        if (jvm.info().commandLine().orElse("").contains("MRAppMaster")) {
          ofContainers.addAll(own);
        }
      }
      Thread.sleep(200);
    }

    job.join().succeeded();
    assertThat(ofContainers).containsExactly("127.0.0.1");
    assertThat(addresses).containsExactly("127.0.0.1");
  }

  @Test
  void startingAgainChangesNothing() throws IOException {
    Cluster before = sandbox.cluster();

    assertThat(sandbox.run(folder, "sandbox", "start").succeeded().err()).isEmpty();

    assertThat(sandbox.cluster()).isEqualTo(before);
  }

  @Test
  @Tag("long")
  void stopEndsEveryProcessAndKeepsTheData() throws Exception {
    assumeTrue(sandbox.isTemporary(), "others may be using this sandbox");
    String name = TestSandbox.uniqueName("kept");
    store(name);
    Cluster before = sandbox.cluster();
    CompletableFuture<CommandRun> job = runJob();
    while (jvms().stream()
        .noneMatch(jvm -> jvm.info().commandLine().orElse("").contains("MRAppMaster"))) {
      assertThat(job).isNotDone();
      Thread.sleep(100);
    }

    sandbox.run(folder, "sandbox", "stop").succeeded();

    try {
      assertThat(jvms()).isEmpty();
      try (ServerSocket stranger = listen(before.fileSystem().getPort())) {
        sandbox.run(folder, "sandbox", "start").failed(75, "127.0.0.1:" + stranger.getLocalPort());
      }
      try (ServerSocket stranger = listen(before.metastore().getPort())) {
        CompletableFuture<CommandRun> rival =
            CompletableFuture.supplyAsync(() -> sandbox.run(folder, "sandbox", "start"));
        sandbox.run(folder, "sandbox", "start").succeeded();
        rival.join().succeeded();
        assertThat(sandbox.cluster().metastore().getPort()).isNotEqualTo(stranger.getLocalPort());
      }
    } finally {
      sandbox.sandbox().startCluster();
      job.join();
    }
    assertThat(sandbox.cluster().fileSystem()).isEqualTo(before.fileSystem());
    assertStored(name);
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
  }

  private void store(String name) throws Exception {
    try (Connection hive = sandbox.hive();
        Statement statement = hive.createStatement()) {
      statement.execute("CREATE EXTERNAL TABLE " + name + " AS SELECT 7 AS n");
    }
    TableName table = TableName.valueOf(name);
    try (var hbase = ConnectionFactory.createConnection(hbaseConfiguration());
        Admin admin = hbase.getAdmin();
        Table rows = hbase.getTable(table)) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(table)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(CELL))
              .build());
      rows.put(new Put(CELL).addColumn(CELL, CELL, CELL));
    }
  }

  private void assertStored(String name) throws Exception {
    try (Connection hive = sandbox.hive();
        Statement statement = hive.createStatement();
        ResultSet rows = statement.executeQuery("SELECT n FROM " + name)) {
      assertThat(rows.next()).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(7);
    }
    try (var hbase = ConnectionFactory.createConnection(hbaseConfiguration());
        Table rows = hbase.getTable(TableName.valueOf(name))) {
      assertThat(rows.get(new Get(CELL)).value()).isEqualTo(CELL);
    }
  }

  private Configuration hbaseConfiguration() throws IOException {
    Configuration configuration = HBaseConfiguration.create();
    SiteFiles.add(configuration, "hbase.conf", sandbox.cluster().hbaseConf(), "hbase-site.xml");
    return configuration;
  }

  /** Submits a job as a plain Hadoop client would, with nothing but the nodes' jars. */
  private CompletableFuture<CommandRun> runJob() throws IOException {
    Cluster cluster = sandbox.cluster();
    Path lib = sandbox.sandbox().folder().resolve("cluster/lib");
    String classPath = cluster.hadoopConf() + ":" + lib + "/hadoop/*:" + lib + "/*";
    List<String> command =
        List.of(
            cluster.javaHome().resolve("bin/java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPath,
            "io.cubeline.sandbox.boot.TrialJob",
            folder.resolve("classes").toString());
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return CommandRun.process(folder, Map.of(), command);
          } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
          }
        },
        task -> new Thread(task).start());
  }

  /** Servers and containers have the sandbox's folder as their temporary one. */
  private List<ProcessHandle> jvms() {
    String option = "-Djava.io.tmpdir=" + sandbox.sandbox().folder() + "/";
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(option))
        .toList();
  }
}
