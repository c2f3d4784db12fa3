package io.cubeline.sandbox.service;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Servers that start and stop together. The sandbox makes one such change at a time. */
public interface Service {
  /** What {@code sandbox start} calls it. */
  String name();

  /** Starts those of its servers that are not running, and returns when all of them answer. */
  void start(Consumer<String> progress) throws IOException;

  /** Ends its processes, and keeps its data. */
  void stop() throws IOException;

  /** Where its running servers listen. */
  List<Endpoint> endpoints() throws IOException;
}
