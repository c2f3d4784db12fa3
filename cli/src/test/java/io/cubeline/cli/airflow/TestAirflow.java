package io.cubeline.cli.airflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cubeline.sandbox.Sandbox;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

/** Calls the REST API of a sandbox's Airflow. */
final class TestAirflow {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  // The server fails on the client's offer of HTTP/2.
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String address;
  private String token = "";

  TestAirflow(Sandbox sandbox) throws Exception {
    address = sandbox.airflow().server().url();
    String password = sandbox.airflow().server().password().reveal();
    JsonNode login = call("POST", "/auth/token", Map.of("username", "admin", "password", password));
    token = login.get("access_token").asText();
  }

  JsonNode get(String path) throws Exception {
    return call("GET", "/api/v2" + path, null);
  }

  JsonNode await(String path, Predicate<JsonNode> condition) throws Exception {
    long start = System.nanoTime();
    while (true) {
      JsonNode reply = get(path);
      if (condition.test(reply)) {
        return reply;
      }
      assertThat(System.nanoTime() - start)
          .as("%s: %s", path, reply)
          .isLessThan(PATIENCE.toNanos());
      Thread.sleep(1000);
    }
  }

  private JsonNode call(String method, String path, Object body) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + path))
            .timeout(PATIENCE)
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    if (!token.isEmpty()) {
      request.header("Authorization", "Bearer " + token);
    }
    HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as("%s: %s", path, reply.body()).isBetween(200, 299);
    return JSON.readTree(reply.body());
  }
}
