package io.cubeline.steps;

import io.cubeline.core.catalog.LiveSegment;
import io.cubeline.core.cluster.ServerErrors;
import io.cubeline.core.definition.Project;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.time.DayRange;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/** A build on a kerberized HDFS. It runs in a process of its own, which has no login but its own. */
class KerberosIT {
  @TempDir static Path folder;
  private static MiniKdc kdc;
  private static MiniDFSCluster hdfs;

  @BeforeAll
  static void startServers() throws Exception {
    Properties settings = MiniKdc.createConf();
    settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
    kdc = new MiniKdc(settings, Files.createDirectory(folder.resolve("kdc")).toFile());
    kdc.start();
    kdc.createPrincipal(folder.resolve("hdfs.keytab").toFile(), "hdfs/localhost", "HTTP/localhost");
    kdc.createPrincipal(folder.resolve("etl.keytab").toFile(), "etl");
    kdc.createPrincipal(folder.resolve("guest.keytab").toFile(), "guest");

    Configuration client = new Configuration(false);
    client.set("hadoop.security.authentication", "kerberos");
    client.set("dfs.namenode.kerberos.principal", "hdfs/localhost@" + kdc.getRealm());
    client.set("dfs.data.transfer.protection", "integrity");
    Configuration server = new Configuration();
    client.forEach(entry -> server.set(entry.getKey(), entry.getValue()));
    server.set("dfs.datanode.kerberos.principal", "hdfs/localhost@" + kdc.getRealm());
    server.set("dfs.web.authentication.kerberos.principal", "HTTP/localhost@" + kdc.getRealm());
    server.set("dfs.namenode.keytab.file", folder.resolve("hdfs.keytab").toString());
    server.set("dfs.datanode.keytab.file", folder.resolve("hdfs.keytab").toString());
    server.setBoolean("dfs.block.access.token.enable", true);
    server.setBoolean("ignore.secure.ports.for.testing", true);
    UserGroupInformation.setConfiguration(server);
    hdfs = new MiniDFSCluster.Builder(server, folder.resolve("hdfs").toFile()).build();
    hdfs.waitActive();
    var home = new org.apache.hadoop.fs.Path("/etl");
    hdfs.getFileSystem().mkdirs(home, new FsPermission("700"));
    hdfs.getFileSystem().setOwner(home, "etl", null);

    client.set("fs.defaultFS", hdfs.getURI().toString());
    try (OutputStream out = Files.newOutputStream(folder.resolve("core-site.xml"))) {
      client.writeXml(out);
    }
    Files.createDirectory(folder.resolve("cubes"));
    Files.writeString(folder.resolve("cubes/sales.yaml"), "{fact: sales, dimensions: [shop], measures: [count(distinct buyer)]}");
    Files.writeString(folder.resolve("sales.csv"), "shop,buyer\na,ann\na,bob\nb,bob\n");
    Files.writeString(
        folder.resolve("cubeline.yaml"),
        """
        tables: {sales: {path: sales.csv}}
        targets:
          etl: {warehouse: /etl, hadoop: {conf: .}, kerberos: {principal: etl, keytab: etl.keytab}}
          guest: {warehouse: /etl, hadoop: {conf: .}, kerberos: {principal: guest, keytab: guest.keytab}}
          mixed: {warehouse: /etl, hadoop: {conf: .}, kerberos: {principal: etl, keytab: guest.keytab}}
          nobody: {warehouse: /etl, hadoop: {conf: .}}
        """);
  }

  @AfterAll
  static void stopServers() {
    hdfs.close();
    kdc.stop();
  }

  @Test
  void aKeytabLogsIn() throws Exception {
    assertThat(build("etl")).isEqualTo("3 source rows");
    var cube = new org.apache.hadoop.fs.Path("/etl/cubes/sales");
    assertThat(hdfs.getFileSystem().getFileStatus(cube).getOwner()).isEqualTo("etl");
    assertThat(hdfs.getNamesystem().getCurrentTokensCount()).as("the jobs' tokens").isPositive();
  }

  @ParameterizedTest
  @CsvSource({
    "guest, Permission denied: user=guest",
    "mixed, The Kerberos login failed",
    "nobody, cannot authenticate"
  })
  void aRefusalIsExplained(String target, String message) throws Exception {
    assertThat(build(target)).startsWith("NOT_PERMITTED").contains(message);
  }

  private static String build(String target) throws Exception {
    // The KDC's own library is not among those that Cubeline ships.
    String classPath =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> !entry.contains("kerby"))
            .collect(joining(File.pathSeparator));
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.security.krb5.conf=" + kdc.getKrb5conf(),
                "-cp",
                classPath,
                Client.class.getName(),
                folder.toString(),
                target)
            .redirectError(ProcessBuilder.Redirect.appendTo(folder.resolve("errors").toFile()))
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("errors"))).isZero();
    return output.strip();
  }

  /** Builds the cube on a target, and prints how that went. */
  static final class Client {
    public static void main(String[] args) {
      Project project = Project.load(Path.of(args[0]));
      try (Site site = Site.open(project.definition(), project.targets().resolve(args[1], Map.of()))) {
        BuildRequest request = BuildRequest.anew(project.cube("sales"), DayRange.ALL, false);
        LiveSegment segment = new Builder(site).build(request, BuildListener.SILENT).orElseThrow();
        System.out.println(segment.sourceRows() + " source rows");
      } catch (IOException | RuntimeException e) {
        CubelineException explained = ServerErrors.explain(e).orElseThrow(() -> new AssertionError(e));
        System.out.println(explained.code() + ": " + explained.getMessage());
      }
      System.exit(0);
    }

    private Client() {}
  }
}
