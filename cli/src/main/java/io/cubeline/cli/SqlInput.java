package io.cubeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.query.Statements;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Where a command's SQL comes from: its argument, a file, or standard input. */
final class SqlInput {
  private static final int MAX_BYTES = 16 << 20;

  @Parameters(
      paramLabel = "SQL",
      arity = "0..1",
      description = "Statements, separated by semicolons. Default: standard input.")
  private @Nullable String sql;

  @Option(names = "--file", paramLabel = "FILE", description = "Read the statements from a file.")
  private @Nullable Path file;

  /** Whether the statements are to be typed, one at a time. */
  boolean isInteractive(CubelineCommand cubeline) {
    return sql == null && file == null && cubeline.environment().inIsTerminal();
  }

  /** At least one. */
  List<String> statements(CubelineCommand cubeline) throws IOException {
    List<String> statements = Statements.split(script(cubeline));
    if (statements.isEmpty()) {
      throw wrong(
          "There is no SQL statement. Give one as an argument, with --file, or on standard input.");
    }
    return statements;
  }

  private String script(CubelineCommand cubeline) throws IOException {
    if (file == null) {
      return sql != null ? sql : read(cubeline.environment().in(), "Standard input");
    }
    if (sql != null) {
      throw wrong("There is SQL both in an argument and in --file. Give one of them.");
    }
    Path path = cubeline.folder().resolve(file);
    if (!Files.isReadable(path) || Files.isDirectory(path)) {
      throw wrong(path + " is not a file that can be read. Check the path after --file.");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString());
    }
  }

  private static String read(InputStream in, String name) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new CubelineException(
          ErrorCode.LIMIT_EXCEEDED, name + " has more than 16 MB of SQL, the limit. Split it.");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw wrong(name + " is not UTF-8 text. Save it as UTF-8.");
    }
  }

  private static CubelineException wrong(String message) {
    return new CubelineException(ErrorCode.BAD_CALL, message);
  }
}
