package io.cubeline.steps;

import com.google.common.io.Closer;
import io.cubeline.core.cluster.Probe;
import io.cubeline.core.storage.AtomicFiles;
import io.cubeline.core.storage.Warehouse;
import io.cubeline.hbase.HBaseProbes;
import io.cubeline.jobs.JobListener;
import io.cubeline.jobs.JobRunner;
import io.cubeline.jobs.TrialJob;
import io.cubeline.jobs.yarn.Containers;
import io.cubeline.jobs.yarn.Yarn;
import io.cubeline.jobs.yarn.YarnProbes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;

/** Tries a target's servers in the ways that a build will use them. */
final class SiteProbes {
  private final Site site;
  private final Warehouse warehouse;

  SiteProbes(Site site) {
    this.site = site;
    this.warehouse = site.warehouse();
  }

  List<Probe> all() {
    List<Probe> probes = new ArrayList<>();
    probes.add(new Probe("login", SiteProbes::login));
    probes.add(new Probe("warehouse", () -> inScratchFolder(this::write)));
    if (Yarn.isNamedBy(warehouse.configuration())) {
      probes.add(
          YarnProbes.resourceManager(
              Containers.settings(warehouse.configuration(), site.target(), Map.of())));
    }
    probes.addAll(site.source().probes());
    site.hbase().map(HBaseProbes::of).ifPresent(probes::addAll);
    return probes;
  }

  Probe job() {
    return new Probe("job", () -> inScratchFolder(this::runJob));
  }

  private static String login() throws IOException {
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    String method = user.getAuthenticationMethod().name().toLowerCase(Locale.ROOT);
    return user.getUserName() + ", with " + method + " authentication";
  }

  private String write(Path scratch) throws IOException {
    AtomicFiles.createIfAbsent(warehouse.fileSystem(), new Path(scratch, "trial"), new byte[1]);
    return Warehouse.display(warehouse.root()) + " is writable";
  }

  private String runJob(Path scratch) throws IOException {
    JobRunner jobs = site.jobs(scratch.getName(), Map.of(), scratch, JobListener.SILENT);
    TrialJob.Node node = TrialJob.run(jobs, new Path(scratch, "out"));
    return (Yarn.isNamedBy(warehouse.configuration()) ? "a container" : "this process")
        + " ran a task, on Java "
        + node.java()
        + " and Hadoop "
        + node.hadoop();
  }

  private interface InFolder {
    String run(Path folder) throws IOException;
  }

  private String inScratchFolder(InFolder trial) throws IOException {
    Path scratch = warehouse.resolve(".validate-" + Names.random());
    try (Closer closer = Closer.create()) {
      closer.register(() -> warehouse.fileSystem().delete(scratch, true));
      return trial.run(scratch);
    }
  }
}
