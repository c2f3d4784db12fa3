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
import java.util.concurrent.TimeUnit;

/**
 * One of the sandbox's Java processes, with a working folder and a log of its own. A server
 * outlives the command that launches it, and creates the file {@link Startup#READY} once it
 * answers.
 */
public final class Jvm {
  public static final Path HOME = Path.of(System.getProperty("java.home"));

  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration START_LIMIT = Duration.ofMinutes(10);

  /** The servers log their changes ahead, and HBase lingers long after it has closed its files. */
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(5);

  /** The user's HADOOP_CONF_DIR and the like describe another cluster, and must not reach this. */
  private static final Set<String> INHERITED = Set.of("HOME", "LANG", "LC_ALL", "LC_CTYPE", "PATH");

  /** Job control gives the JVM a process group of its own, out of reach of the terminal. */
  private static final List<String> DETACHED =
      List.of("bash", "-c", "trap '' HUP; set -m; \"$@\" & echo $! >pid", "bash");

  private final String title;
  private final Path folder;
  private final Path log;
  private final ProcessTag tag;

  public Jvm(String title, Path folder, Path log) {
    this.title = title;
    this.folder = folder;
    this.log = log;
    this.tag = new ProcessTag(folder, String.valueOf(folder.getFileName()));
  }

  public boolean isRunning() {
    return tag.isRunning();
  }

  /** False for a JVM whose folder was deleted under it. */
  public boolean isIntact() {
    return Files.exists(folder.resolve("pid")) && isRunning();
  }

  public boolean isReady() {
    return Files.exists(folder.resolve(Startup.READY)) && isRunning();
  }

  /** Starts a server, and does not wait for it. The log of its last run is kept. */
  public void launch(
      List<String> options, List<Path> classPath, String mainClass, List<String> arguments)
      throws IOException {
    Files.deleteIfExists(folder.resolve(Startup.READY));
    if (Files.exists(log)) {
      Files.move(log, Path.of(log + ".1"), StandardCopyOption.REPLACE_EXISTING);
    }
    String jars = classPath.stream().map(Path::toString).collect(joining(File.pathSeparator));
    Settings.write(folder.resolve("class-path"), "-cp \"" + jars + "\"\n");
    List<String> all = new ArrayList<>(options);
    all.addAll(List.of("@class-path", mainClass));
    all.addAll(arguments);
    start(DETACHED, all).onExit().join();

    // The shell's child bears the tag only once it has become the JVM.
    long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
    while (!isRunning() && ProcessHandle.of(pid).flatMap(p -> p.info().command()).isPresent()) {
      Uninterruptibles.sleepUninterruptibly(POLL.dividedBy(10));
    }
  }

  public void awaitReady() {
    long start = System.nanoTime();
    while (!isReady()) {
      if (!isRunning()) {
        throw failure("ended while starting");
      }
      if (System.nanoTime() - start > START_LIMIT.toNanos()) {
        throw failure("has not answered in " + START_LIMIT.toMinutes() + " minutes");
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
  }

  /** Runs a program to its end. */
  public void run(List<String> arguments) throws IOException {
    Process process = start(List.of(), arguments);
    if (process
        .onExit()
        .completeOnTimeout(process, START_LIMIT.toSeconds(), TimeUnit.SECONDS)
        .join()
        .isAlive()) {
      stop();
      throw failure("has not ended in " + START_LIMIT.toMinutes() + " minutes");
    }
    if (process.exitValue() != 0) {
      throw failure("failed");
    }
  }

  public void stop() throws IOException {
    tag.stop(STOP_PATIENCE);
  }

  private Process start(List<String> wrapper, List<String> arguments) throws IOException {
    Path temporary = Files.createDirectories(folder.resolve("tmp"));
    Files.createDirectories(requireNonNull(log.getParent()));
    List<String> command = new ArrayList<>(wrapper);
    command.add(HOME.resolve("bin/java").toString());
    command.addAll(List.of(tag.option(), "-Djava.io.tmpdir=" + temporary));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .redirectErrorStream(true);
    builder.environment().keySet().retainAll(INHERITED);
    builder.environment().put("JAVA_HOME", HOME.toString());
    return builder.start();
  }

  private CubelineException failure(String what) {
    return new CubelineException(
        ErrorCode.UNAVAILABLE,
        ("The sandbox's " + title + " " + what + ". Read " + log)
            + ", then run 'cubeline sandbox stop' and start it again.");
  }
}
