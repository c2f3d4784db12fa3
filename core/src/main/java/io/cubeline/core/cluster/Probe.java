package io.cubeline.core.cluster;

import java.io.IOException;

/** One thing that {@code validate} tries on a target: a connection, a version or a permission. */
public record Probe(String name, Trial trial) {
  /** Leaves nothing behind. */
  @FunctionalInterface
  public interface Trial {
    /** Says in a few words what it found, or throws a {@code CubelineException}. */
    String run() throws IOException;
  }
}
