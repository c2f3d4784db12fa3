package io.cubeline.templates.airflow;

import static java.util.Objects.requireNonNull;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.time.DayRange;
import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs days in Airflow, a few at a time, and follows them to their ends. */
public final class Runs {
  private static final Pattern EXIT =
      Pattern.compile("(?s)Cubeline exited with (-?\\d+)\\. ?(?:error: )?(.*)");

  private final RemoteDag dag;
  private final boolean allowEmpty;
  private final boolean restart;
  private final Consumer<String> progress;

  /**
   * How a day's run ended.
   *
   * @param days one day, or all for a cube without a partition
   * @param failure null if it published
   */
  public record Ending(DayRange days, @Nullable CubelineException failure) {}

  /** With {@code restart}, a failed run goes again from its first task. */
  public Runs(RemoteDag dag, boolean allowEmpty, boolean restart, Consumer<String> progress) {
    this.dag = dag;
    this.allowEmpty = allowEmpty;
    this.restart = restart;
    this.progress = progress;
  }

  /** A day that fails does not stop the others. */
  public void run(DayRange range, int parallel, Consumer<Ending> ended) throws IOException {
    Iterator<DayRange> waiting =
        (range.isAll() ? Stream.of(range) : range.days().map(DayRange::of)).iterator();
    Map<DayRange, Set<RemoteDag.Task>> active = new LinkedHashMap<>();
    while (waiting.hasNext() || !active.isEmpty()) {
      while (waiting.hasNext() && active.size() < parallel) {
        DayRange day = waiting.next();
        active.put(day, begin(day));
      }
      dag.pause();
      for (DayRange day : List.copyOf(active.keySet())) {
        Optional<Ending> ending = follow(day, requireNonNull(active.get(day)));
        if (ending.isPresent()) {
          active.remove(day);
          ended.accept(ending.get());
        }
      }
    }
  }

  /** Returns the tasks' states that are no news. */
  private Set<RemoteDag.Task> begin(DayRange day) throws IOException {
    String run = runId(day);
    Set<RemoteDag.Task> known = new HashSet<>();
    Optional<String> state = dag.stateOf(run);
    if (state.isEmpty()) {
      progress.accept(day + ": starting the run " + run);
      dag.start(run, conf(day));
    } else if (!hasEnded(state.get())) {
      progress.accept(day + ": joining the run " + run);
    } else {
      List<RemoteDag.Task> tasks = dag.tasks(run);
      boolean resume = !restart && tasks.stream().anyMatch(task -> task.state().equals("failed"));
      progress.accept(day + (resume ? ": resuming the run " : ": repeating the run ") + run);
      dag.clear(run, resume);
      if (resume) {
        known.addAll(tasks);
      }
    }
    return known;
  }

  private Optional<Ending> follow(DayRange day, Set<RemoteDag.Task> known) throws IOException {
    String run = runId(day);
    // The run comes first, so that the tasks of one that has ended are final.
    Optional<String> state = dag.stateOf(run);
    if (state.isEmpty()) {
      return Optional.of(failed(day, ErrorCode.JOB_FAILED, "The run " + run + " was deleted."));
    }
    List<RemoteDag.Task> tasks = dag.tasks(run);
    for (RemoteDag.Task task : tasks) {
      if (!task.state().matches("|scheduled|queued|upstream_failed") && known.add(task)) {
        progress.accept(day + ": " + task.id() + " " + task.state().replace('_', ' '));
      }
    }
    return hasEnded(state.get()) ? Optional.of(ending(day, state.get(), tasks)) : Optional.empty();
  }

  private Ending ending(DayRange day, String state, List<RemoteDag.Task> tasks) throws IOException {
    for (RemoteDag.Task task : tasks) {
      if (task.state().equals("failed")) {
        return explained(day, task);
      }
    }
    boolean published =
        tasks.stream()
            .anyMatch(task -> task.id().equals("publish") && task.state().equals("success"));
    return published && state.equals("success")
        ? new Ending(day, null)
        : failed(
            day,
            ErrorCode.JOB_FAILED,
            ("The run "
                    + runId(day)
                    + " ended as '"
                    + state
                    + "' without running all of its tasks.")
                + " It was ended by hand, or the DAG's start date is in the future.");
  }

  private Ending explained(DayRange day, RemoteDag.Task task) throws IOException {
    String error = dag.errorOf(runId(day), task).orElse("Its log in Airflow names no cause.");
    String lead = "The task " + task.id() + " failed. ";
    Matcher exit = EXIT.matcher(error);
    if (exit.matches()) {
      ErrorCode code =
          switch (exit.group(1)) {
            case "2" -> ErrorCode.BAD_CALL;
            case "75" -> ErrorCode.UNAVAILABLE;
            default -> ErrorCode.JOB_FAILED;
          };
      return failed(day, code, lead + (exit.group(2).isEmpty() ? error : exit.group(2)));
    }
    boolean waitedInVain = error.startsWith("Sensor has timed out");
    return failed(
        day, waitedInVain ? ErrorCode.SOURCE_NOT_READY : ErrorCode.JOB_FAILED, lead + error);
  }

  /** A run's configuration is fixed, so each has an id of its own. */
  private String runId(DayRange day) {
    return "cubeline__" + (day.isAll() ? "all" : day.from()) + (allowEmpty ? "__allow-empty" : "");
  }

  private Map<String, Object> conf(DayRange day) {
    return day.isAll()
        ? Map.of("allow_empty", allowEmpty)
        : Map.of("allow_empty", allowEmpty, "day", day.from().toString());
  }

  private static boolean hasEnded(String state) {
    return state.equals("success") || state.equals("failed");
  }

  private static Ending failed(DayRange day, ErrorCode code, String message) {
    return new Ending(day, new CubelineException(code, message));
  }
}
