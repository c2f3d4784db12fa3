package io.cubeline.sandbox.cluster;

import io.cubeline.sandbox.service.ProcessTag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The options of the cluster's JVMs, chosen for a short start and a small footprint. */
record JvmOptions(ClusterFiles files, Path bootJar) {
  private static final List<String> OPENED =
      List.of(
          "java.io",
          "java.lang",
          "java.lang.reflect",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.regex",
          "sun.nio.ch");

  List<String> forServer(Server server) {
    List<String> options = forClient();
    options.add(server == Server.HIVE ? "-Xmx3g" : "-Xmx1g");
    options.add("-Xmn96m");
    options.add("-XX:ReservedCodeCacheSize=128m"); // Hive fills the quick compiler's default.
    options.add("-XX:+ExitOnOutOfMemoryError");
    options.add("-Duser.timezone=UTC");
    options.add("-Dfile.encoding=UTF-8");

    OPENED.forEach(name -> options.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    return options;
  }

  List<String> forClient() {
    List<String> options = common();
    options.add("-Dlog4j.configuration=" + files.logSettings().toUri());
    return options;
  }

  /** They open no package: as on any cluster, a job must bring the options that it needs. */
  List<String> forContainers(ProcessTag tag) {
    List<String> options = common();
    options.add(0, tag.option());
    options.add("-XX:SharedArchiveFile=" + files.nodeJars().archive());
    // The application master's web pages would try, and fail, to generate classes.
    options.add("-Dcom.sun.xml.bind.v2.bytecode.ClassTailor.noOptimize=true");
    return options;
  }

  private List<String> common() {
    return new ArrayList<>(
        List.of(
            "-javaagent:" + bootJar,
            "-Djava.net.preferIPv4Stack=true",
            "-Djdk.net.hosts.file=" + files.hosts(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData"));
  }
}
