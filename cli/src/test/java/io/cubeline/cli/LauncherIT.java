package io.cubeline.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs {@code ./cubeline} in a small copy of the checkout, with this build's jars. A script stands
 * in for Maven, to count its runs and to fail on demand.
 */
class LauncherIT {
  private static final String VERSION = "cubeline " + System.getProperty("cubeline.version") + "\n";

  @TempDir Path folder;
  private Path checkout;
  private Path link;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my check out");
    for (String file :
        List.of("cubeline", "pom.xml", "cli/pom.xml", "cli/src/main/dist/lib/launch.sh")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.copy(Path.of("..", file), checkout.resolve(file), COPY_ATTRIBUTES);
    }
    Files.createSymbolicLink(
        Files.createDirectory(checkout.resolve("cli/target")).resolve("lib"),
        Path.of("target/lib").toAbsolutePath());
    Path bin = Files.createDirectory(folder.resolve("my bin"));
    link = Files.createSymbolicLink(bin.resolve("cl"), Path.of("../my check out/cubeline"));
    script(
        bin.resolve("mvn"),
        """
        echo "$*" >>maven-runs
        echo 'Maven prints on standard output'
        sleep 1
        [ -z "$BREAK" ] && touch cli/target/class-path
        """);
    variables.put("PATH", bin + ":" + System.getenv("PATH"));
    variables.put("CUBELINE_CDS", "off");
  }

  @Test
  void buildsOnlyWhenSourcesHaveChanged() throws Exception {
    assertThat(run("--version").succeeded().out()).isEqualTo(VERSION);
    assertThat(run("--version")).isEqualTo(new CommandRun(0, VERSION, ""));
    assertThat(mavenRuns()).singleElement().asString().endsWith("-Dquick -DskipTests package");

    Path source = Files.writeString(checkout.resolve("cli/src/main/New.java"), "");
    run("--version").succeeded();
    Files.delete(source);
    run("--version").succeeded();
    assertThat(mavenRuns()).hasSize(3);
  }

  @Test
  void launchersThatStartTogetherBuildOnce() throws Exception {
    CommandRun all = shell("for i in 1 2 3; do \"$0\" --version & done; wait");
    assertThat(all.out()).isEqualTo(VERSION.repeat(3));
    assertThat(mavenRuns()).hasSize(1);
  }

  @Test
  void theLockOfADeadLauncherIsBroken() throws Exception {
    shell("ln -s \"$(sh -c 'echo $$')\" 'my check out/.build-lock'").succeeded();
    assertThat(run("--version").out()).isEqualTo(VERSION);
  }

  @Test
  void aFailedBuildRunsNothingAndIsTriedAgain() throws Exception {
    run("--version").succeeded();
    Files.setLastModifiedTime(checkout.resolve("cli/target/class-path"), FileTime.fromMillis(0));
    variables.put("BREAK", "yes");
    assertThat(run("--version").failed(1, "The build failed").out()).isEmpty();
    variables.remove("BREAK");
    assertThat(run("--version").out()).isEqualTo(VERSION);
    assertThat(mavenRuns()).hasSize(3);
  }

  @Test
  void aWrongJdkIsExplained() throws Exception {
    Path jdk = Files.createDirectories(folder.resolve("a jdk/bin")).getParent();
    variables.put("JAVA_HOME", jdk.toString());
    run("--version").failed(1, "has no bin/java", "JDK 17");
    script(jdk.resolve("bin/java"), "exit 9");
    for (String version : List.of("1.8.0_402", "11.0.2", "25")) {
      Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
      run("--version").failed(1, "is Java " + version, "JDK 17", "JAVA_HOME");
    }
  }

  @Test
  void optionsReachTheJvm() throws Exception {
    variables.put("CUBELINE_OPTS", "-XX:+UseSerialGC  -XshowSettings:properties -Dstar=*");
    CommandRun run = run("--version").succeeded();
    assertThat(run.out()).isEqualTo(VERSION);
    assertThat(run.err()).contains("star = *");
  }

  private CommandRun run(String... args) throws Exception {
    return CommandRun.process(
        folder, variables, Stream.concat(Stream.of(link.toString()), Stream.of(args)).toList());
  }

  private CommandRun shell(String script) throws Exception {
    return CommandRun.process(folder, variables, List.of("sh", "-c", script, link.toString()));
  }

  private List<String> mavenRuns() throws IOException {
    return Files.readAllLines(checkout.resolve("maven-runs"));
  }

  private static void script(Path file, String body) throws IOException {
    Files.writeString(file, "#!/bin/sh\n" + body);
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
