package io.cubeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryShellTest {
  @TempDir Path folder;

  @Test
  void readsAStatementExactlyAsItIsPasted() throws IOException {
    String sql = "SELECT\tcount(*)\n\tFROM views\nWHERE page <> 'a;\t!!\\n';";

    assertThat(read(sql + "\n")).isEqualTo(sql);
  }

  @Test
  void recallsAStatementOfAnEarlierShell() throws IOException {
    read("SELECT 1,\n2;\n");

    String controlP = "\u0010";
    assertThat(read(controlP + "\n")).isEqualTo("SELECT 1,\n2;");
  }

  private String read(String keys) throws IOException {
    InputStream in = new ByteArrayInputStream(keys.getBytes(UTF_8));
    try (Terminal terminal =
        new DumbTerminal("test", "ansi", in, OutputStream.nullOutputStream(), UTF_8)) {
      terminal.setSize(Size.of(80, 24));
      return QueryShell.reader(terminal, folder.resolve("history")).readLine("> ");
    }
  }
}
