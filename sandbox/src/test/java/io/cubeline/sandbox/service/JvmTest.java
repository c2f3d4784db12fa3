package io.cubeline.sandbox.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.error.CubelineException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URISyntaxException;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;

class JvmTest {
  @TempDir Path folder;

  /** Asks to listen on one loopback address, and tells which one it got. */
  public static final class Listener {
    public static void main(String[] args) throws IOException, InterruptedException {
      try (ServerSocketChannel socket = ServerSocketChannel.open()) {
        socket.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 2}), 0));
        InetSocketAddress bound = (InetSocketAddress) socket.getLocalAddress();
        Files.writeString(Path.of("address"), bound.getAddress().getHostAddress());
        Files.writeString(Path.of("ready"), "");
        Thread.sleep(600_000);
      }
    }
  }

  @AfterEach
  void stopAll() throws IOException {
    jvm("one").stop();
    jvm("two").stop();
  }

  @Test
  void stopsItsOwnProcessAndNoOther() throws Exception {
    launch("one", Listener.class.getName());
    launch("two", Listener.class.getName());
    // As if the id had since gone to another process.
    Files.copy(
        folder.resolve("two/pid"), folder.resolve("one/pid"), StandardCopyOption.REPLACE_EXISTING);

    jvm("one").stop();

    assertThat(jvm("one").isRunning()).isFalse();
    assertThat(jvm("one").isReady()).isFalse();
    assertThat(jvm("two").isReady()).isTrue();
  }

  @Test
  void theAgentMovesEveryListenerToOneAddress() throws Exception {
    launch("one", Listener.class.getName());

    assertThat(folder.resolve("one/address")).hasContent("127.0.0.1");
  }

  @Test
  void aFailedStartNamesTheLog() {
    assertThatThrownBy(() -> launch("one", "NoSuchServer"))
        .isInstanceOfSatisfying(
            CubelineException.class, e -> assertThat(e.code().exitStatus()).isEqualTo(75))
        .hasMessageContaining(folder.resolve("one.log").toString());
    assertThat(folder.resolve("one.log")).content().contains("NoSuchServer");
  }

  private void launch(String name, String main) throws IOException, URISyntaxException {
    jvm(name)
        .launch(
            List.of("-javaagent:" + BootJar.writeTo(folder)),
            List.of(home(Listener.class), home(ClassReader.class)),
            main,
            List.of());
    jvm(name).awaitReady();
  }

  private static Path home(Class<?> type) throws URISyntaxException {
    return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private Jvm jvm(String name) {
    return new Jvm(name, folder.resolve(name), folder.resolve(name + ".log"));
  }
}
