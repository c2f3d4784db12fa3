package io.cubeline.steps;

import io.cubeline.core.plan.Step;
import io.cubeline.jobs.JobListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes on what a step's jobs have to say. */
record StepJobs(Step step, BuildListener listener) implements JobListener {
  private static final Logger LOG = LoggerFactory.getLogger(StepJobs.class);

  @Override
  public void notice(String message) {
    LOG.info(message);
    listener.notice(message);
  }

  @Override
  public void progressed(double fraction) {
    listener.stepProgressed(step, fraction);
  }
}
