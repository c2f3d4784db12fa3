package io.cubeline.sandbox.service;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.util.concurrent.Uninterruptibles;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.sandbox.boot.Startup;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A JVM that outlives the command that starts it. It runs in a folder of its own, where it creates
 * the file {@link Startup#READY} once its servers answer.
 */
public final class JavaServer {
  public static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));

  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration START_LIMIT = Duration.ofMinutes(10);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(60);

  /** The user's HADOOP_CONF_DIR and the like describe another cluster, and must not reach this. */
  private static final Set<String> INHERITED = Set.of("HOME", "LANG", "LC_ALL", "LC_CTYPE", "PATH");

  /** Job control gives the JVM a process group of its own, out of reach of the terminal. */
  private static final String DETACH = "trap '' HUP; set -m; \"$@\" & echo $! >pid";

  private final String title;
  private final Path folder;
  private final Path log;
  private final ProcessTag tag;

  public JavaServer(String title, Path folder, Path log) {
    this.title = title;
    this.folder = folder;
    this.log = log;
    this.tag = new ProcessTag(folder, String.valueOf(folder.getFileName()));
  }

  public boolean isRunning() {
    return tag.isRunning();
  }

  public boolean isReady() {
    return Files.exists(folder.resolve(Startup.READY)) && isRunning();
  }

  /** Starts the JVM, and does not wait for its servers. The log of its last run is kept. */
  public void launch(
      List<String> options, List<Path> classPath, String mainClass, List<String> arguments)
      throws IOException {
    Path temporary = Files.createDirectories(folder.resolve("tmp"));
    Files.createDirectories(requireNonNull(log.getParent()));
    Files.deleteIfExists(folder.resolve(Startup.READY));
    if (Files.exists(log)) {
      Files.move(log, Path.of(log + ".1"), StandardCopyOption.REPLACE_EXISTING);
    }
    String jars = classPath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    Files.writeString(folder.resolve("class-path"), "-cp \"" + jars + "\"\n");

    List<String> command = new ArrayList<>(List.of("bash", "-c", DETACH, "bash"));
    command.addAll(List.of(JAVA_HOME.resolve("bin/java").toString(), tag.option()));
    command.addAll(options);
    command.addAll(List.of("-Djava.io.tmpdir=" + temporary, "@class-path", mainClass));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .redirectErrorStream(true);
    builder.environment().keySet().retainAll(INHERITED);
    builder.environment().put("JAVA_HOME", JAVA_HOME.toString());
    builder.start().onExit().join();
    awaitJvm();
  }

  public void awaitReady() {
    long start = System.nanoTime();
    while (!Files.exists(folder.resolve(Startup.READY))) {
      if (!isRunning()) {
        throw failure("ended while starting");
      }
      if (System.nanoTime() - start > START_LIMIT.toNanos()) {
        throw failure("has not answered in " + START_LIMIT.toMinutes() + " minutes");
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  public void stop() throws IOException {
    tag.stop(STOP_PATIENCE);
  }

  /** The shell's child bears the tag only once it has become the JVM. */
  private void awaitJvm() throws IOException {
    long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
    while (!isRunning() && ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent()) {
      Uninterruptibles.sleepUninterruptibly(POLL.dividedBy(20));
    }
  }

  private CubelineException failure(String what) {
    return new CubelineException(
        ErrorCode.UNAVAILABLE,
        "The sandbox's "
            + title
            + " "
            + what
            + ". Read "
            + log
            + ", then run 'cubeline sandbox stop' and start it again.");
  }
}
