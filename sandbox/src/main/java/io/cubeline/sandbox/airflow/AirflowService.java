package io.cubeline.sandbox.airflow;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.cubeline.core.cluster.AirflowServer;
import io.cubeline.core.cluster.Secret;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.sandbox.boot.AirflowMain;
import io.cubeline.sandbox.service.BootJar;
import io.cubeline.sandbox.service.Endpoint;
import io.cubeline.sandbox.service.Jvm;
import io.cubeline.sandbox.service.Ports;
import io.cubeline.sandbox.service.Service;
import io.cubeline.sandbox.service.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Airflow 3 on SQLite: its API server, its scheduler and its DAG processor. */
public final class AirflowService implements Service {
  public static final String NAME = "airflow";

  private static final List<String> PORTS = List.of("api", "logs");

  private final Path sandbox;
  private final Path folder;
  private final AirflowInstallation installation;
  private final Jvm jvm;

  public AirflowService(Path sandbox) {
    this.sandbox = sandbox;
    folder = sandbox.resolve(NAME);
    installation =
        new AirflowInstallation(folder.resolve("python"), folder.resolve("logs/install.log"));
    jvm = new Jvm("Airflow", folder, folder.resolve("logs/airflow.log"));
  }

  @Override
  public String name() {
    return NAME;
  }

  public AirflowInstallation installation() {
    return installation;
  }

  public Path dags() {
    return folder.resolve("dags");
  }

  /** Airflow makes up the password of its user {@code admin}, and keeps it here as JSON. */
  private Path passwords() {
    return folder.resolve("passwords.json");
  }

  /** The running server. It is an error, with exit status 75, if there is none. */
  public AirflowServer server() throws IOException {
    if (!jvm.isReady()) {
      throw new CubelineException(
          ErrorCode.UNAVAILABLE,
          "The sandbox in "
              + sandbox
              + " has no running Airflow. Start it with 'cubeline sandbox start airflow'.");
    }
    String password = new ObjectMapper().readTree(passwords().toFile()).path("admin").asText();
    return new AirflowServer(address(ports()), "admin", new Secret(password), dags());
  }

  @Override
  public void start(Consumer<String> progress) throws IOException {
    if (!jvm.isIntact()) {
      stop();
      installation.ensure(progress);
      progress.accept("Starting Airflow.");
      launch();
    }
    jvm.awaitReady();
    progress.accept("Airflow runs the DAGs in " + dags());
    progress.accept("Its user is admin, with the password in " + passwords());
  }

  @Override
  public void stop() throws IOException {
    jvm.stop();
  }

  @Override
  public List<Endpoint> endpoints() throws IOException {
    return jvm.isReady() ? List.of(new Endpoint(NAME, address(ports()))) : List.of();
  }

  private void launch() throws IOException {
    Ports ports = ports();
    ports.assign(PORTS);
    for (String name : PORTS) {
      if (ports.isTaken(name)) {
        ports.move(name);
      }
    }
    Map<String, String> values = new HashMap<>(ports.asMap());
    values.put("folder", folder.toString());
    values.put("sandbox", sandbox.toString());
    Settings.write(
        folder.resolve(AirflowMain.ENVIRONMENT),
        Settings.fill(Settings.resource(AirflowService.class, AirflowMain.ENVIRONMENT), values));
    Settings.write(
        folder.resolve("config/loopback.py"), "def name():\n    return '" + Ports.HOST + "'\n");
    Files.createDirectories(dags());
    jvm.launch(
        List.of("-Xmx32m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
        List.of(BootJar.writeTo(folder.resolve("lib"))),
        BootJar.className("AirflowMain"),
        List.of(installation.python().toString(), address(ports) + "/api/v2/monitor/health"));
  }

  private Ports ports() throws IOException {
    return Ports.read(folder.resolve("ports.properties"));
  }

  private static String address(Ports ports) {
    return "http://" + ports.address("api");
  }
}
