package io.cubeline.sandbox.boot;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Runs Airflow's processes as its children. They rewrite their own command lines, so the sandbox
 * could not know them by a tag, as it does this JVM. It needs nothing but the JDK.
 */
public final class AirflowMain {
  /** The file, in the working folder, that holds Airflow's environment. */
  public static final String ENVIRONMENT = "environment.properties";

  private static final int POLL_MILLIS = 500;
  private static final int REPLY_MILLIS = 5000;

  private AirflowMain() {}

  /** Takes the path of Airflow's Python, and the address of its health check. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () ->
                    ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly)));
    String python = args[0];
    // It also writes airflow.cfg, with the secret that the servers must share.
    if (airflow(python, "db", "migrate").waitFor() != 0) {
      return;
    }
    CompletableFuture<Object> anyEnded =
        CompletableFuture.anyOf(
            airflow(python, "api-server").onExit(),
            airflow(python, "scheduler", "--skip-serve-logs").onExit(),
            airflow(python, "dag-processor").onExit());
    while (!isHealthy(URI.create(args[1]))) {
      if (anyEnded.isDone()) {
        return;
      }
      Thread.sleep(POLL_MILLIS);
    }
    Files.writeString(Path.of(Startup.READY), "");
    anyEnded.join();
  }

  private static Process airflow(String python, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(python, "-m", "airflow").inheritIO();
    builder.command().addAll(List.of(arguments));
    Properties environment = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(ENVIRONMENT))) {
      environment.load(file);
    }
    environment.forEach(
        (name, value) -> builder.environment().put(name.toString(), value.toString()));
    return builder.start();
  }

  private static boolean isHealthy(URI check) {
    try {
      URLConnection connection = check.toURL().openConnection(Proxy.NO_PROXY);
      connection.setReadTimeout(REPLY_MILLIS);
      try (InputStream reply = connection.getInputStream()) {
        String health = new String(reply.readAllBytes(), UTF_8);
        return Stream.of("scheduler", "dag_processor")
            .allMatch(part -> health.contains('"' + part + "\":{\"status\":\"healthy\""));
      }
    } catch (IOException notYet) {
      return false;
    }
  }
}
