package io.cubeline.steps;

import com.google.common.io.Closer;
import io.cubeline.core.cluster.HadoopSettings;
import io.cubeline.core.cluster.SiteFiles;
import io.cubeline.core.cluster.Target;
import io.cubeline.core.definition.ProjectDefinition;
import io.cubeline.core.plan.Step;
import io.cubeline.core.storage.LocalDisk;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.jobs.JobRunner;
import io.cubeline.jobs.Tuning;
import io.cubeline.sources.Source;
import io.cubeline.sources.files.FileSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;

/** A target, opened: its warehouse, and what builds there work with. It connects on first use. */
public final class Site implements Closeable {
  private final Target target;
  private final Warehouse warehouse;
  private final Tuning tuning;
  private final Function<Map<String, String>, Source> sourceWithProperties;
  private final Map<Map<String, String>, Source> sources = new HashMap<>();

  /**
   * Makes a site of its parts.
   *
   * @param sourceWithProperties opens the source with a step's Hive properties
   */
  public Site(
      Target target,
      Warehouse warehouse,
      Tuning tuning,
      Function<Map<String, String>, Source> sourceWithProperties) {
    this.target = target;
    this.warehouse = warehouse;
    this.tuning = tuning;
    this.sourceWithProperties = sourceWithProperties;
  }

  public static Site open(ProjectDefinition project, Target target) throws IOException {
    Configuration configuration = LocalDisk.configuration();
    HadoopSettings hadoop = target.hadoop();
    if (hadoop.conf() != null) {
      SiteFiles.add(
          configuration,
          "hadoop.conf",
          hadoop.conf(),
          "core-site.xml",
          "hdfs-site.xml",
          "yarn-site.xml",
          "mapred-site.xml");
    }
    hadoop.properties().forEach(configuration::set);
    Warehouse warehouse = new Warehouse(configuration, new Path(target.warehouse()));
    return new Site(
        target,
        warehouse,
        Tuning.forThisProcess(),
        properties -> new FileSource(project, configuration, warehouse.sourceCache()));
  }

  public Target target() {
    return target;
  }

  public Warehouse warehouse() {
    return warehouse;
  }

  /** The site closes it. */
  public Source source() {
    return sources.computeIfAbsent(Map.of(), sourceWithProperties);
  }

  Source source(String cube, Step step) {
    return sources.computeIfAbsent(target.overrides().hive(cube, step), sourceWithProperties);
  }

  /** Runs the jobs of one attempt at a step. */
  JobRunner jobs(String cube, Step step, Path workFolder, DoubleConsumer progress) {
    return new JobRunner(warehouse, tuning, workFolder, progress);
  }

  @Override
  public void close() throws IOException {
    try (Closer closer = Closer.create()) {
      sources.values().forEach(closer::register);
      sources.clear();
    }
  }
}
