package io.cubeline.steps;

import io.cubeline.core.plan.Step;

/** Hears how a build goes. It is called from the thread that started the build. */
public interface BuildListener {
  BuildListener SILENT = new BuildListener() {};

  /** Where this process's log goes, as users would type it. It is called before the first step. */
  default void logStarted(String path) {}

  /**
   * A step has started.
   *
   * @param number its place in the plan, from 1
   */
  default void stepStarted(Step step, int number, int steps) {}

  /** How far the step's job is, from 0 to 1. It is called many times a second. */
  default void stepProgressed(Step step, double fraction) {}

  /** Something about the step's job that its watcher should read, such as its application id. */
  default void notice(String message) {}

  default void stepEnded(Step step, StepResult result) {}

  default void warn(String message) {}
}
