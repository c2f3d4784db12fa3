package io.cubeline.cli;

import io.cubeline.cli.output.Output;
import io.cubeline.core.definition.Project;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.time.DayRange;
import io.cubeline.templates.Scheduler;
import io.cubeline.templates.Workflow;
import io.cubeline.templates.airflow.RemoteDag;
import io.cubeline.templates.airflow.Runs;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "trigger",
    description = "Run each day in the scheduler, and wait for the result.",
    customSynopsis = "cubeline trigger airflow CUBE [--date DAY | --from DAY --to DAY] [OPTIONS]",
    footer = {"%nExample:", "  cubeline trigger airflow sales --from 2024-03-01 --to 2024-03-07"})
final class TriggerCommand implements Subcommand {
  /** Of the days' exit statuses, the first here is the command's. */
  private static final List<Integer> WORST_FIRST = List.of(2, 1, 75);

  @Parameters(index = "0", paramLabel = "SCHEDULER", description = "The scheduler: airflow.")
  private String schedulerName = "";

  @Parameters(index = "1", paramLabel = "CUBE", description = "The cube's name.")
  private String cubeName = "";

  @Mixin private RangeOptions range = new RangeOptions();

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many days to run at once. Default: the setting parallel_days.")
  private @Nullable Integer parallel;

  @Option(names = "--restart", description = "Run a failed day from its first task.")
  private boolean restart;

  @Override
  public int run(CubelineCommand cubeline) throws IOException {
    Scheduler.named(schedulerName);
    Project project = cubeline.project();
    Workflow workflow = cubeline.workflow(project, cubeName);
    DayRange days = range.of(workflow.cube()).orElse(DayRange.ALL);
    if (days.isAll() && workflow.cube().partition() != null) {
      throw wrong("trigger does not read the source, so it takes no --all. Give --from and --to.");
    }
    int atOnce = parallel == null ? workflow.settings().parallelDays() : parallel;
    if (atOnce < 1) {
      throw wrong("--parallel must be at least 1, but is " + atOnce + ".");
    }
    RemoteDag dag =
        RemoteDag.connect(
            cubeline.airflow(project), workflow.id(), DeployCommand.POLL, cubeline.err()::say);
    boolean wasPaused = dag.isPaused();
    if (wasPaused) {
      unpause(dag, workflow, cubeline.err());
    }
    String leaving =
        "The runs that have started go on in Airflow"
            + (wasPaused ? ", and the DAG is left unpaused." : ".")
            + " To pick them up, repeat the command. It builds finished days again, so leave out"
            + " those that are shown as published.";
    Thread onInterrupt = new Thread(() -> cubeline.err().say(leaving));
    Set<Integer> statuses = new HashSet<>();
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    try {
      new Runs(dag, range.allowsEmpty(), restart, cubeline.err()::say)
          .run(days, atOnce, ending -> statuses.add(report(ending, cubeline)));
      if (wasPaused) {
        dag.setPaused(true);
      }
    } catch (IOException | RuntimeException e) {
      cubeline.err().say(leaving);
      throw e;
    } finally {
      Runtime.getRuntime().removeShutdownHook(onInterrupt);
    }
    return WORST_FIRST.stream().filter(statuses::contains).findFirst().orElse(0);
  }

  private static void unpause(RemoteDag dag, Workflow workflow, Output err) throws IOException {
    boolean scheduled = workflow.cube().schedule().time() != null;
    if (scheduled && workflow.settings().catchUp()) {
      throw wrong(
          workflow.id()
              + " is paused, and unpausing it runs every day since the cube's start. If you want"
              + " that, deploy it with --start.");
    }
    err.say(
        "Unpausing "
            + workflow.id()
            + " until these runs end."
            + (scheduled ? " Airflow may start its latest scheduled run too." : ""));
    dag.setPaused(false);
  }

  private static int report(Runs.Ending ending, CubelineCommand cubeline) {
    CubelineException failure = ending.failure();
    cubeline.out().say(ending.days() + (failure == null ? ": published" : ": failed"));
    if (failure == null) {
      return 0;
    }
    cubeline.err().say("error: " + ending.days() + ": " + failure.getMessage());
    return failure.code().exitStatus();
  }

  private static CubelineException wrong(String message) {
    return new CubelineException(ErrorCode.BAD_CALL, message);
  }
}
