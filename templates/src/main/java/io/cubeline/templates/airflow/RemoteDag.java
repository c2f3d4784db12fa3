package io.cubeline.templates.airflow;

import com.fasterxml.jackson.databind.JsonNode;
import io.cubeline.core.cluster.AirflowServer;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One DAG in a running Airflow, whichever version of the API that has. */
public final class RemoteDag {
  private static final String JSON = "application/json";

  /** The end of a traceback, up to the log's next entry. */
  private static final Pattern RAISED =
      Pattern.compile("(?ms)^[\\w.]+(?:Exception|Error|Timeout|Terminated): (.*?)(?=^\\[|\\z)");

  private final AirflowHttp http;
  private final String id;
  private final String path;

  /**
   * A task in a run.
   *
   * @param state empty until the scheduler takes it up
   */
  record Task(String id, String state, int tries) {}

  record ImportError(String time, String trace) {}

  private RemoteDag(AirflowHttp http, String id) {
    this.http = http;
    this.id = id;
    this.path = "/dags/" + id;
  }

  /** Logs in. Whatever waits for Airflow asks again after each {@code poll}. */
  public static RemoteDag connect(
      AirflowServer server, String id, Duration poll, Consumer<String> progress)
      throws IOException {
    AirflowHttp http = new AirflowHttp(server, poll, progress);
    http.connect();
    return new RemoteDag(http, id);
  }

  public boolean isPaused() throws IOException {
    return usable()
        .orElseThrow(
            () ->
                new CubelineException(
                    ErrorCode.BAD_CALL,
                    "Airflow has no working DAG " + id + ". Run 'cubeline deploy airflow' first."))
        .path("is_paused")
        .asBoolean();
  }

  public void setPaused(boolean paused) throws IOException {
    send("PATCH", path + "?update_mask=is_paused", Map.of("is_paused", paused));
  }

  /** The text that Airflow last imported, unless the file has broken or gone since. */
  Optional<String> source() throws IOException {
    Optional<JsonNode> dag = usable();
    if (dag.isEmpty()) {
      return Optional.empty();
    }
    String key = http.isV2() ? id : dag.get().path("file_token").asText();
    return http.find("/dagSources/" + key).map(source -> source.path("content").asText());
  }

  Optional<ImportError> importError(String fileName) throws IOException {
    return http.list("/importErrors", "import_errors").stream()
        .filter(error -> ("/" + error.path("filename").asText()).endsWith("/" + fileName))
        .map(
            error ->
                new ImportError(
                    error.path("timestamp").asText(), error.path("stack_trace").asText()))
        .findFirst();
  }

  Optional<String> stateOf(String run) throws IOException {
    return http.find(runPath(run)).map(reply -> reply.path("state").asText());
  }

  void start(String run, Map<String, Object> conf) throws IOException {
    Map<String, @Nullable Object> body = new HashMap<>();
    body.put("dag_run_id", run);
    body.put("conf", conf);
    if (http.isV2()) {
      body.put("logical_date", null); // v2 requires it, and v1 refuses a null.
    }
    AirflowHttp.Reply reply = http.call("POST", path + "/dagRuns", body, JSON);
    // A conflict is this request, repeated after its reply was lost, or another like it.
    if (reply.status() != 409) {
      http.json(path + "/dagRuns", reply);
    }
  }

  void clear(String run, boolean onlyFailed) throws IOException {
    Map<String, Object> body = new HashMap<>();
    body.put("dag_run_id", run);
    body.put("dry_run", false);
    body.put("only_failed", onlyFailed);
    body.put("reset_dag_runs", true);
    if (http.isV2()) {
      body.put("run_on_latest_version", true);
    }
    send("POST", path + "/clearTaskInstances", body);
  }

  List<Task> tasks(String run) throws IOException {
    return http.list(runPath(run) + "/taskInstances", "task_instances").stream()
        .map(
            task ->
                new Task(
                    task.path("task_id").asText(),
                    task.path("state").asText(""),
                    task.path("try_number").asInt()))
        .toList();
  }

  /** The message of the exception that ended a task's last try, if its log has one. */
  Optional<String> errorOf(String run, Task task) throws IOException {
    String log =
        runPath(run)
            + "/taskInstances/"
            + task.id()
            + "/logs/"
            + task.tries()
            + "?full_content=true";
    if (http.isV2()) {
      List<JsonNode> errors =
          http.find(log).map(reply -> reply.findValues("error_detail")).orElse(List.of());
      return errors.stream().findFirst().map(error -> error.at("/0/exc_value").asText());
    }
    return RAISED
        .matcher(http.call("GET", log, null, "text/plain").text())
        .results()
        .findFirst()
        .map(raised -> raised.group(1).strip());
  }

  void pause() throws IOException {
    http.pause();
  }

  private Optional<JsonNode> usable() throws IOException {
    return http.find(path)
        .filter(
            dag ->
                http.isV2() ? !dag.path("is_stale").asBoolean() : dag.path("is_active").asBoolean())
        .filter(dag -> !dag.path("has_import_errors").asBoolean());
  }

  private void send(String method, String to, Object body) throws IOException {
    http.json(to, http.call(method, to, body, JSON));
  }

  private String runPath(String run) {
    return path + "/dagRuns/" + run;
  }
}
