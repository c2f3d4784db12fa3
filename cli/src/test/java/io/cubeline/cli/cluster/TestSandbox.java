package io.cubeline.cli.cluster;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cubeline.cli.CommandRun;
import io.cubeline.sandbox.Sandbox;
import io.cubeline.sandbox.cluster.Cluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/** A running sandbox. Tests share it, so each keeps to databases and folders of its own. */
public final class TestSandbox implements AutoCloseable {
  private final Sandbox sandbox;
  private final boolean temporary;

  private TestSandbox(Sandbox sandbox, boolean temporary) {
    this.sandbox = sandbox;
    this.temporary = temporary;
  }

  static TestSandbox borrowed(Sandbox sandbox) throws IOException {
    sandbox.startCluster();
    return new TestSandbox(sandbox, false);
  }

  /** If it fails to start, its folder is kept for the logs. */
  static TestSandbox temporary() throws IOException {
    TestSandbox own = new TestSandbox(Sandbox.in(Files.createTempDirectory("sandbox")), true);
    Runtime.getRuntime().addShutdownHook(new Thread(own::stop));
    own.sandbox.startCluster();
    return own;
  }

  /** A name that no other test has, fit for a project, a database or a folder. */
  public static String uniqueName(String prefix) {
    return prefix + "_" + UUID.randomUUID().toString().substring(0, 8);
  }

  public Sandbox sandbox() {
    return sandbox;
  }

  public Cluster cluster() throws IOException {
    return sandbox.cluster();
  }

  /** Whether only this JVM's tests use it. */
  public boolean isTemporary() {
    return temporary;
  }

  /** The environment in which commands find this sandbox. */
  public Map<String, String> variables() {
    return Map.of(Sandbox.VARIABLE, sandbox.folder().toString());
  }

  /** Runs a command in this process, on the target {@code sandbox}. */
  public CommandRun run(Path project, String... args) {
    Map<String, String> variables = new HashMap<>(variables());
    variables.put("CUBELINE_TARGET", "sandbox");
    return CommandRun.in(project, variables, "", args);
  }

  public Connection hive() throws IOException, SQLException {
    return DriverManager.getConnection(cluster().hiveServer(), System.getProperty("user.name"), "");
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      stop();
      MoreFiles.deleteRecursively(sandbox.folder(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void stop() {
    try {
      sandbox.stop(message -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
