package io.cubeline.sandbox.boot;

import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** What the main classes of the sandbox's JVMs share. */
public final class Startup {
  /** A JVM creates this file in its working folder when its servers answer. */
  public static final String READY = "ready";

  private static final int POLL_MILLIS = 200;
  private static final int POLLS_PER_REPORT = 100;

  interface Action {
    void run() throws Exception;
  }

  private Startup() {}

  /** Runs the action that starts the servers, and then reports them ready. */
  static void run(Action start) {
    runOrExit(
        () -> {
          start.run();
          Files.writeString(Path.of(READY), "");
        });
  }

  /** Calls a server's own main method, which may never return. */
  static void startMain(String className, String... arguments) {
    Action main =
        () ->
            Class.forName(className)
                .getMethod("main", String[].class)
                .invoke(null, (Object) arguments);
    new Thread(() -> runOrExit(main), className).start();
  }

  /** Repeats a request until it succeeds. The command that started this JVM limits the wait. */
  static void await(String server, Action request) throws InterruptedException {
    for (int polls = 1; ; polls++) {
      try {
        request.run();
        return;
      } catch (Exception e) {
        if (polls % POLLS_PER_REPORT == 0) {
          LoggerFactory.getLogger(Startup.class).warn("Still waiting for {}", server, e);
        }
        Thread.sleep(POLL_MILLIS);
      }
    }
  }

  private static void runOrExit(Action action) {
    try {
      action.run();
    } catch (Exception | LinkageError e) {
      LoggerFactory.getLogger(Startup.class).error("Could not start", e);
      // Threads of half-started servers would keep the JVM alive, and their hooks may hang.
      Runtime.getRuntime().halt(1);
    }
  }
}
