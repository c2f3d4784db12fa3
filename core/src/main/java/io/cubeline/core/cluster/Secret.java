package io.cubeline.core.cluster;

/** Text that must reach no log, manifest or DAG. Printing it shows nothing. */
public record Secret(String reveal) {
  @Override
  public String toString() {
    return "(secret)";
  }
}
