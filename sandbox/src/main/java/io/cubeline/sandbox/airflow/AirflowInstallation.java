package io.cubeline.sandbox.airflow;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Airflow and a Python of its own, from conda-forge. */
public final class AirflowInstallation {
  /** Airflow 3.1 fails to import with SQLAlchemy 2.1, which its package allows. */
  private static final List<String> PACKAGES =
      List.of("python=3.12", "apache-airflow=3.1.8", "sqlalchemy<2.1");

  private static final int LIMIT_MINUTES = 30;

  private final Path prefix;
  private final Path log;

  AirflowInstallation(Path prefix, Path log) {
    this.prefix = prefix;
    this.log = log;
  }

  public Path python() {
    return prefix.resolve("bin/python");
  }

  /** Installs it unless it is there. What an interrupted install left is replaced. */
  void ensure(Consumer<String> progress) throws IOException {
    Path receipt = prefix.resolve("cubeline-packages");
    if (Files.exists(receipt) && Files.readAllLines(receipt).equals(PACKAGES)) {
      return;
    }
    progress.accept("Installing Airflow from conda-forge, once. It takes about 550 MB.");
    if (Files.exists(prefix)) {
      MoreFiles.deleteRecursively(prefix, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Process install = micromamba();
    install.onExit().completeOnTimeout(install, LIMIT_MINUTES, TimeUnit.MINUTES).join();
    if (install.isAlive() || install.exitValue() != 0) {
      install.destroyForcibly();
      throw new CubelineException(
          ErrorCode.UNAVAILABLE,
          "micromamba has not installed Airflow. Read " + log + ", and then try again.");
    }
    Files.write(receipt, PACKAGES);
  }

  private Process micromamba() throws IOException {
    List<String> command = new ArrayList<>(List.of("micromamba", "create", "--yes"));
    command.addAll(List.of("--prefix", prefix.toString()));
    command.addAll(List.of("--channel", "conda-forge", "--override-channels"));
    command.addAll(PACKAGES);
    Files.createDirectories(requireNonNull(log.getParent()));
    try {
      return new ProcessBuilder(command)
          .redirectInput(new File("/dev/null"))
          .redirectOutput(log.toFile())
          .redirectErrorStream(true)
          .start();
    } catch (IOException e) {
      throw new CubelineException(
          ErrorCode.BAD_CALL,
          "The sandbox installs Airflow with micromamba, which cannot be started. Install"
              + " micromamba, and put it on the PATH.",
          e);
    }
  }
}
