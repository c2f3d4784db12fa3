package io.cubeline.sandbox.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Marks JVMs as the sandbox's own, by an option on their command line. A stored process id could
 * pass to a stranger after a reboot, and would miss the containers that outlive their NodeManager.
 */
public final class ProcessTag {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final Duration AFTER_KILL = Duration.ofSeconds(30);

  private static final Duration TO_VANISH = Duration.ofSeconds(5);

  private final String option;

  /** The tag of the processes that play one role for the service in a folder. */
  public ProcessTag(Path folder, String role) {
    String place = Hashing.sha256().hashString(folder.toString(), UTF_8).toString();
    option = "-Dcubeline.sandbox=" + role + "@" + place.substring(0, 24);
  }

  /** It must come early, since Java sees only the first 4 KB of another process's command line. */
  public String option() {
    return option;
  }

  public boolean isRunning() {
    return !processes().isEmpty();
  }

  /** Asks the processes to end, and kills those that take too long, and whatever they started. */
  public void stop(Duration patience) throws IOException {
    List<ProcessHandle> running = processes();
    List<ProcessHandle> children = descendants(running);
    running.forEach(ProcessHandle::destroy);
    boolean ended = await(() -> !isRunning(), patience);
    children.forEach(ProcessHandle::destroyForcibly);
    if (!ended) {
      List<ProcessHandle> stubborn = processes();
      List<ProcessHandle> theirChildren = descendants(stubborn);
      stubborn.forEach(ProcessHandle::destroyForcibly);
      theirChildren.forEach(ProcessHandle::destroyForcibly);
      if (!await(() -> !isRunning(), AFTER_KILL)) {
        throw new IOException("These processes were killed, but have not ended: " + processes());
      }
    }
    // A dying process loses its command line before its ports. One that nothing reaps never goes.
    await(() -> running.stream().noneMatch(ProcessHandle::isAlive), TO_VANISH);
  }

  /** Returns false if the time ran out. */
  private static boolean await(BooleanSupplier condition, Duration limit) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > limit.toNanos()) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    return true;
  }

  private List<ProcessHandle> processes() {
    Optional<String> user = ProcessHandle.current().info().user();
    return ProcessHandle.allProcesses()
        .filter(process -> isTaggedJvm(process.info(), user))
        .toList();
  }

  private boolean isTaggedJvm(ProcessHandle.Info process, Optional<String> user) {
    return process.user().equals(user)
        // Linux adds to the name of a program that an update has replaced.
        && process.command().filter(name -> name.matches(".*/java( \\(deleted\\))?")).isPresent()
        && process.commandLine().filter(line -> line.contains(" " + option + " ")).isPresent();
  }

  private static List<ProcessHandle> descendants(List<ProcessHandle> parents) {
    return parents.stream().flatMap(ProcessHandle::descendants).toList();
  }
}
