package io.cubeline.core.storage;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.primitives.Bytes;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Immutable JSON files of two lines: a header with the format version and the checksum of the
 * second line, and then the content.
 */
public final class JsonFiles {
  private static final byte[] NEWLINE = {'\n'};

  private final FileSystem fileSystem;

  private record Header(int format, long crc32c) {}

  public JsonFiles(FileSystem fileSystem) {
    this.fileSystem = fileSystem;
  }

  /** See {@link AtomicFiles#createIfAbsent}. */
  public boolean createIfAbsent(Path path, Object content) throws IOException {
    byte[] body = Bytes.concat(Json.write(content), NEWLINE);
    Header header =
        new Header(Format.VERSION, Integer.toUnsignedLong(Format.checksum(body, 0, body.length)));
    return AtomicFiles.createIfAbsent(
        fileSystem, path, Bytes.concat(Json.write(header), NEWLINE, body));
  }

  /** Reads a file that must be there. */
  public <T> T read(Path path, Class<T> type) throws IOException {
    return find(path, type).orElseThrow(() -> Format.damaged(path, "it is missing", null));
  }

  public <T> Optional<T> find(Path path, Class<T> type) throws IOException {
    byte[] bytes;
    try (InputStream in = fileSystem.open(path)) {
      bytes = in.readAllBytes();
    } catch (FileNotFoundException e) {
      // A local disk reports a file that may not be read in the same way.
      if (e.getMessage() != null && e.getMessage().endsWith("(Permission denied)")) {
        throw e;
      }
      return Optional.empty();
    }
    int bodyStart = Bytes.indexOf(bytes, NEWLINE) + 1;
    try {
      Header header = Json.read(Arrays.copyOf(bytes, bodyStart), Header.class);
      Format.checkVersion(path, header.format);
      Format.verify(path, bytes, bodyStart, bytes.length - bodyStart, (int) header.crc32c);
      return Optional.of(Json.read(Arrays.copyOfRange(bytes, bodyStart, bytes.length), type));
    } catch (JacksonException e) {
      throw Format.damaged(path, "it is not the JSON that was written", e);
    }
  }
}
