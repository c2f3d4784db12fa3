package io.cubeline.jobs;

import java.io.IOException;
import java.util.Optional;

/** Where jobs run. */
public interface Platform {
  /**
   * Runs a job to its end. An interrupted call kills it.
   *
   * @return the platform's own account of why the job failed, or nothing if it succeeded
   */
  Optional<String> run(String name, JobRunner.Submission submission, JobListener listener)
      throws IOException, InterruptedException, ClassNotFoundException;

  /** Whether tasks run on other machines, to which Hadoop can copy files ahead of them. */
  boolean isRemote();
}
