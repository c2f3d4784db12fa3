package io.cubeline.sandbox.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.cubeline.core.cluster.HBaseSettings;
import io.cubeline.core.cluster.HadoopSettings;
import io.cubeline.core.cluster.HiveSettings;
import io.cubeline.core.cluster.Overrides;
import io.cubeline.core.cluster.Secret;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.definition.ProjectDefinition;
import java.io.IOException;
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
            Map.of(),
            database,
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

  /** As on {@code local}, each project folder has a warehouse of its own, whatever its name. */
  private static String placeOf(ProjectDefinition project) throws IOException {
    String path = project.folder().toRealPath().toString();
    return Hashing.sha256().hashString(path, UTF_8).toString().substring(0, 8);
  }
}
