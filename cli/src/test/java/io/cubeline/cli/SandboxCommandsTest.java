package io.cubeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands do while no server runs. */
class SandboxCommandsTest {
  @TempDir Path folder;

  @Test
  void aSandboxThatNeverRanIsStoppedAndStaysUnmade() throws IOException {
    assertThat(
            run("box", "sandbox", "status", "--format", "json").succeeded().json().get("services"))
        .isEmpty();
    assertThat(run("box", "sandbox", "stop").succeeded().out()).contains("is stopped");
    assertThat(folder.resolve("box")).doesNotExist();
  }

  @Test
  void itsTargetSaysHowToStartIt() throws IOException {
    Files.writeString(folder.resolve("cubeline.yaml"), "name: shop");

    run("box", "sandbox", "load").failed(75, "cubeline sandbox start");
    run("box", "--target", "sandbox", "query", "SELECT 1").failed(75, "cubeline sandbox start");
  }

  @Test
  void refusesAnUnknownService() {
    run("box", "sandbox", "start", "clutser").failed(2, "Did you mean 'cluster'?");
    run("box", "sandbox", "strat").failed(2, "Did you mean 'start'?");
  }

  @Test
  void refusesAFolderThatHadoopCannotUse() {
    run("my box", "sandbox", "start").failed(2, "my box", "CUBELINE_SANDBOX");
  }

  private CommandRun run(String sandbox, String... args) {
    return CommandRun.in(
        folder, Map.of("CUBELINE_SANDBOX", folder.resolve(sandbox).toString()), "", args);
  }
}
