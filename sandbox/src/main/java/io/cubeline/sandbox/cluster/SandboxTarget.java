package io.cubeline.sandbox.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.cubeline.core.cluster.HBaseSettings;
import io.cubeline.core.cluster.HadoopSettings;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.Overrides;
import io.cubeline.core.cluster.Secret;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.definition.FileTable;
import io.cubeline.core.definition.ProjectDefinition;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The implied target {@code sandbox}. */
public final class SandboxTarget {
  private static final int TASK_MEGABYTES = 1024;

  private SandboxTarget() {}

  public static Target of(Cluster cluster, ProjectDefinition project) throws IOException {
    String database = Target.sandboxDatabase(project);
    String folder = "/cubeline/" + database + "-" + placeOf(project);
    return new Target(
        Target.SANDBOX,
        cluster.fileSystem() + folder,
        new HadoopSettings(
            cluster.hadoopConf(),
            Map.of(),
            null,
            cluster.javaHome().toString(),
            TASK_MEGABYTES,
            Runtime.getRuntime().availableProcessors()),
        new HiveSettings(
            cluster.hiveConf(),
            cluster.metastore().toString(),
            new Secret(cluster.hiveServer()),
            System.getProperty("user.name"),
            null,
            database,
            otherDatabases(project),
            database,
            true,
            Map.of()),
        new HBaseSettings(
            cluster.hbaseConf(),
            Map.of(),
            "cubeline",
            cluster.hbaseFileSystem() + folder,
            HBaseSettings.DEFAULT_BANDWIDTH_MEGABYTES),
        null,
        Overrides.NONE,
        Set.of());
  }

  /** The folder for the files of loaded tables. */
  public static URI tableFolder(Cluster cluster) {
    return cluster.fileSystem().resolve("/tables");
  }

  /** A table that the project calls {@code db.table} is kept apart from other projects' too. */
  private static Map<String, String> otherDatabases(ProjectDefinition project) {
    Map<String, String> databases = new HashMap<>();
    for (FileTable table : project.tables()) {
      String name = table.name().text().toLowerCase(Locale.ROOT);
      if (name.contains(".")) {
        String written = name.substring(0, name.indexOf('.'));
        databases.put(
            written,
            Target.sandboxDatabase(project) + "__" + written.replaceAll("[^a-z0-9_]", "_"));
      }
    }
    return databases;
  }

  /** As on {@code local}, each project folder has a warehouse of its own, whatever its name. */
  private static String placeOf(ProjectDefinition project) throws IOException {
    String path = project.folder().toRealPath().toString();
    return Hashing.sha256().hashString(path, UTF_8).toString().substring(0, 8);
  }
}
