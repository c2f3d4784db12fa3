package io.cubeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.cubeline.cli.output.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What a command did. */
public record CommandRun(int status, String out, String err) {
  /** Runs a command in this process, as if started in the folder. */
  public static CommandRun in(Path folder, String... args) {
    return in(folder, Map.of(), "", args);
  }

  public static CommandRun in(
      Path folder, Map<String, String> variables, String input, String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        Cli.run(
            new Environment(
                "cubeline",
                folder,
                variables,
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                false,
                Output.results(out, false),
                Output.messages(err, false)),
            args);
    return new CommandRun(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a process of its own, with nothing on its standard input. */
  public static CommandRun process(Path folder, Map<String, String> variables, List<String> command)
      throws IOException, InterruptedException {
    Path out = Files.createTempFile("cubeline", ".out");
    Path err = Files.createTempFile("cubeline", ".err");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("CUBELINE_"));
    builder.environment().putAll(variables);
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(10, TimeUnit.MINUTES)).as("%s ended", command).isTrue();
      return new CommandRun(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Files.delete(out);
      Files.delete(err);
    }
  }

  public CommandRun succeeded() {
    assertThat(status).as("the exit status, after:%n%s", err).isZero();
    return this;
  }

  /** Asserts a failure that is explained on standard error, without a stack trace. */
  public CommandRun failed(int expectedStatus, String... says) {
    assertThat(status).as("the exit status, after:%n%s", err).isEqualTo(expectedStatus);
    assertThat(err).contains("error: ").doesNotContain("\tat ");
    List.of(says).forEach(words -> assertThat(err).contains(words));
    return this;
  }

  public JsonNode json() throws JsonProcessingException {
    return new ObjectMapper().readTree(out);
  }
}
