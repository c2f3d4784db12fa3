package io.cubeline.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cubeline.cli.CommandRun;
import io.cubeline.core.definition.Project;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.hbase.cluster.HBaseCluster;
import io.cubeline.sandbox.cluster.Cluster;
import io.cubeline.steps.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * A project whose target builds from files, in this process, into the sandbox's first file system,
 * and serves from a namespace of its own in the sandbox's HBase.
 */
final class HBaseProject implements AutoCloseable {
  static final String BY_CITY =
      "SELECT city, count(*), sum(amount), count(distinct buyer) FROM sales GROUP BY 1 ORDER BY 1";

  final Path folder;
  final String namespace = TestSandbox.uniqueName("hbase");
  final Cluster cluster;

  /** The target's settings, as of the next command. */
  final Map<String, Object> target = new TreeMap<>();

  final Map<String, Object> hbaseSettings = new TreeMap<>();
  final Map<String, String> hadoopProperties = new TreeMap<>();
  final Map<String, String> hbaseProperties = new TreeMap<>();

  private final TestSandbox sandbox;
  private final Site site;

  HBaseProject(TestSandbox sandbox, Path folder) throws IOException {
    this.sandbox = sandbox;
    this.folder = folder;
    this.cluster = sandbox.cluster();
    // Each command starts afresh, as it would in a process of its own.
    hadoopProperties.put("fs.hdfs.impl.disable.cache", "true");
    hadoopProperties.put("dfs.replication", "1");
    hadoopProperties.put("dfs.client.block.write.locateFollowingBlock.initial.delay.ms", "5");
    hadoopProperties.put("dfs.client.block.write.locateFollowingBlock.retries", "13");
    hbaseSettings.put("conf", cluster.hbaseConf().toString());
    hbaseSettings.put("namespace", namespace);
    hbaseSettings.put("staging", cluster.hbaseFileSystem() + "/tmp/" + namespace);
    hbaseSettings.put("properties", hbaseProperties);
    target.put("warehouse", cluster.fileSystem() + "/tmp/" + namespace);
    target.put("hadoop", Map.of("properties", hadoopProperties));
    target.put("hbase", hbaseSettings);

    Files.createDirectories(folder.resolve("cubes"));
    Files.writeString(
        folder.resolve("cubes/sales.yaml"),
        """
        fact: sales
        partition: dt
        dimensions: [city]
        measures: [count(*), sum(amount), count(distinct buyer)]
        """);
    writeSales(
        List.of(
            "2024-03-01,Lima,1,10",
            "2024-03-01,Oslo,2,20",
            "2024-03-01,Lima,2,30",
            "2024-03-02,Oslo,3,5"));
    this.site = open();
  }

  void writeSales(List<String> rows) throws IOException {
    Files.writeString(
        folder.resolve("sales.csv"), "dt,city,buyer,amount\n" + String.join("\n", rows) + "\n");
  }

  /** The target as it is now set, which the caller closes. */
  Site open() throws IOException {
    writeProjectFile();
    Project project = Project.load(folder);
    return Site.open(project.definition(), project.targets().resolve("serving", Map.of()));
  }

  private void writeProjectFile() throws IOException {
    String yaml =
        "tables: {sales: {path: sales.csv, columns: {buyer: int}}}\ntargets: {serving: "
            + new ObjectMapper().writeValueAsString(target)
            + "}\n";
    Path file = folder.resolve("cubeline.yaml");
    if (!Files.exists(file) || !Files.readString(file).equals(yaml)) {
      Files.writeString(file, yaml);
    }
  }

  CommandRun run(String... args) throws IOException {
    writeProjectFile();
    return CommandRun.in(folder, Map.of("CUBELINE_TARGET", "serving"), "", args);
  }

  void build(String day) throws IOException {
    run("build", "sales", "--date", day, "--allow-empty").succeeded();
  }

  /** Runs a step of the one run that builds 2024-03-01. */
  CommandRun step(String name) throws IOException {
    return run("step", name, "sales", "--date", "2024-03-01", "--run-id", "night");
  }

  void steps(String first, String last) throws IOException {
    List<String> plan = plan();
    for (String name : plan.subList(plan.indexOf(first), plan.indexOf(last) + 1)) {
      step(name).succeeded();
    }
  }

  List<String> plan() throws IOException {
    return run("plan", "sales", "--format", "json").json().get("steps").findValuesAsText("name");
  }

  JsonNode query(String sql) throws IOException {
    return run("query", sql, "--format", "json").succeeded().json();
  }

  /** The rows of a query that has not had to fall back on the warehouse. */
  String rowsFromHBase(String sql) throws IOException {
    JsonNode answer = query(sql);
    assertThat(answer.get("warnings").toString()).doesNotContain("HBase");
    return answer.get("rows").toString();
  }

  Warehouse warehouse() {
    return site.warehouse();
  }

  HBaseCluster hbase() {
    return site.hbase().orElseThrow();
  }

  Admin admin() throws IOException {
    return hbase().call("be managed", connection -> connection.getAdmin());
  }

  List<TableDescriptor> tables() throws IOException {
    return admin().listTableDescriptors(Pattern.compile(namespace + ":.*"));
  }

  void drop(TableName table) throws IOException {
    admin().disableTable(table);
    admin().deleteTable(table);
  }

  FileSystem hbaseFiles() throws IOException {
    return FileSystem.get(cluster.hbaseFileSystem(), hbase().configuration());
  }

  List<LocatedFileStatus> stagedFiles() throws IOException {
    List<LocatedFileStatus> files = new ArrayList<>();
    RemoteIterator<LocatedFileStatus> all =
        hbaseFiles().listFiles(new org.apache.hadoop.fs.Path("/tmp/" + namespace), true);
    while (all.hasNext()) {
      files.add(all.next());
    }
    return files;
  }

  /** A sandbox that outlives the tests is not left with their tables. */
  @Override
  public void close() throws IOException {
    try (site) {
      if (!sandbox.isTemporary() && List.of(admin().listNamespaces()).contains(namespace)) {
        for (TableDescriptor table : tables()) {
          drop(table.getTableName());
        }
        admin().deleteNamespace(namespace);
      }
    }
  }
}
