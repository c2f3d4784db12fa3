package io.cubeline.templates;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.UUID;

/** A file as it should be. */
public record RenderedFile(Path path, String text) {
  public boolean isCurrent() throws IOException {
    return Files.isRegularFile(path)
        && Arrays.equals(Files.readAllBytes(path), text.getBytes(UTF_8));
  }

  /** Replaces the file in one move, since a scheduler may read it at any moment. */
  public void write() throws IOException {
    Path folder = requireNonNull(path.getParent());
    if (Files.isDirectory(path) || Files.isRegularFile(folder)) {
      throw new CubelineException(
          ErrorCode.BAD_CALL,
          path
              + " cannot be written, since a file or a folder is in its way. Choose another --out.");
    }
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    Path draft = folder.resolve("." + UUID.randomUUID() + ".tmp");
    try {
      Files.writeString(draft, text);
      Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
