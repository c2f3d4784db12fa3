package io.cubeline.jobs;

/** Hears how a job goes. */
public interface JobListener {
  JobListener SILENT = new JobListener() {};

  /** The job has this id on its platform. */
  default void submitted(String id) {}

  /** Something that whoever watches the step should read. */
  default void notice(String message) {}

  /** How far the job is, from 0 to 1. */
  default void progressed(double fraction) {}
}
