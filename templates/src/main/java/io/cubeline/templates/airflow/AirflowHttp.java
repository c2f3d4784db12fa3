package io.cubeline.templates.airflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import io.cubeline.core.cluster.AirflowServer;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Calls Airflow's REST API: v2 with a token, or v1 with basic authentication. */
final class AirflowHttp {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
  private static final Duration REPLY_LIMIT = Duration.ofMinutes(1);
  private static final int TRIES_IN_AN_OUTAGE = 120;
  private static final int LONGEST_SHOWN = 500;

  // Airflow 3 answers an offer of HTTP/2 with status 500.
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_LIMIT)
          .build();
  private final AirflowServer server;
  private final Duration poll;
  private final Consumer<String> progress;
  private boolean v2;
  private boolean hasAnswered;
  private String authorization = "";

  record Reply(int status, String text) {
    boolean isSuccess() {
      return status / 100 == 2;
    }

    boolean isRefusal() {
      return status == 401 || status == 403;
    }
  }

  AirflowHttp(AirflowServer server, Duration poll, Consumer<String> progress) {
    this.server = server;
    this.poll = poll;
    this.progress = progress;
  }

  /** Finds the API's version, and logs in. An outage is waited out only after this. */
  void connect() throws IOException {
    v2 = exchange("GET", "/api/v2/version", null, "application/json").status() != 404;
    if (!v2 && !exchange("GET", "/api/v1/version", null, "application/json").isSuccess()) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          server.url() + " has no Airflow API. Give the target the address of Airflow's web page.");
    }
    hasAnswered = true;
    logIn();
  }

  boolean isV2() {
    return v2;
  }

  /** Nothing if Airflow has no such thing. */
  Optional<JsonNode> find(String path) throws IOException {
    Reply reply = call("GET", path, null, "application/json");
    return reply.status() == 404 ? Optional.empty() : Optional.of(json(path, reply));
  }

  JsonNode get(String path) throws IOException {
    return json(path, call("GET", path, null, "application/json"));
  }

  /** Every page of a list. */
  List<JsonNode> list(String path, String field) throws IOException {
    List<JsonNode> items = new ArrayList<>();
    while (true) {
      JsonNode page = get(path + "?limit=100&offset=" + items.size());
      page.path(field).forEach(items::add);
      if (page.path(field).isEmpty() || items.size() >= page.path("total_entries").asInt()) {
        return items;
      }
    }
  }

  Reply call(String method, String path, @Nullable Object body, String accept) throws IOException {
    String full = (v2 ? "/api/v2" : "/api/v1") + path;
    Reply reply = exchange(method, full, body, accept);
    if (v2 && reply.isRefusal()) {
      logIn(); // The token may have expired.
      reply = exchange(method, full, body, accept);
    }
    if (reply.isRefusal()) {
      throw refused(method + " " + full);
    }
    return reply;
  }

  JsonNode json(String path, Reply reply) {
    try {
      if (reply.isSuccess()) {
        return JSON.readTree(reply.text());
      }
    } catch (JsonProcessingException e) {
      throw unexpected(path, reply);
    }
    throw unexpected(path, reply);
  }

  void pause() throws InterruptedIOException {
    try {
      Thread.sleep(poll.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for Airflow");
    }
  }

  private void logIn() throws IOException {
    String password = server.password().reveal();
    if (!v2) {
      byte[] login = (server.user() + ":" + password).getBytes(UTF_8);
      authorization = "Basic " + Base64.getEncoder().encodeToString(login);
      return;
    }
    authorization = "";
    Map<String, String> login = Map.of("username", server.user(), "password", password);
    Reply reply = exchange("POST", "/auth/token", login, "application/json");
    if (!reply.isSuccess()) {
      throw refused("a token"); // Its reply may quote the password.
    }
    authorization = "Bearer " + json("/auth/token", reply).path("access_token").asText();
  }

  private Reply exchange(String method, String path, @Nullable Object body, String accept)
      throws IOException {
    HttpRequest request = request(method, path, body, accept);
    for (int tries = 1; ; tries++) {
      String trouble;
      try {
        HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() < 500 && reply.statusCode() != 429) {
          return new Reply(reply.statusCode(), reply.body());
        }
        trouble = "status " + reply.statusCode();
      } catch (IOException e) {
        trouble = e.toString();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while calling Airflow");
      }
      String down = "Airflow at " + server.url() + " does not answer (" + trouble + ").";
      if (!hasAnswered || tries == TRIES_IN_AN_OUTAGE) {
        throw new CubelineException(
            ErrorCode.UNAVAILABLE, down + " Check that it is up, and repeat the command.");
      }
      if (tries == 1) {
        progress.accept(down + " Waiting for it.");
      }
      pause();
    }
  }

  private HttpRequest request(String method, String path, @Nullable Object body, String accept)
      throws IOException {
    HttpRequest.Builder request;
    try {
      request = HttpRequest.newBuilder(URI.create(server.url() + path));
    } catch (IllegalArgumentException e) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          server.url() + " is not a web address. Correct the 'url' of the target's 'airflow'.",
          e);
    }
    request.timeout(REPLY_LIMIT).header("Accept", accept);
    if (!authorization.isEmpty()) {
      request.header("Authorization", authorization);
    }
    if (body != null) {
      request.header("Content-Type", "application/json");
      request.method(method, HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }
    return request.build();
  }

  private CubelineException refused(String what) {
    return new CubelineException(
        ErrorCode.NOT_PERMITTED,
        ("Airflow at " + server.url() + " refused the user " + server.user() + " " + what + ".")
            + " Check the target's url, user and password, and the user's role."
            + (v2 ? "" : " Airflow 2 also needs basic_auth among its [api] auth_backends."));
  }

  private CubelineException unexpected(String path, Reply reply) {
    return new CubelineException(
        ErrorCode.JOB_FAILED,
        ("Airflow at " + server.url() + " answered " + path + " with status " + reply.status())
            + (": " + Ascii.truncate(reply.text().strip(), LONGEST_SHOWN, "…")));
  }
}
