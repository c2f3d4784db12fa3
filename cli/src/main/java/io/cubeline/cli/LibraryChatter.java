package io.cubeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import org.slf4j.LoggerFactory;

/** Takes what libraries print on the standard streams to the log, a flush at a time. */
final class LibraryChatter extends ByteArrayOutputStream {
  private boolean logging;

  @Override
  public synchronized void flush() {
    String text = toString(UTF_8).stripTrailing();
    reset();
    // The logging library prints its own troubles on standard error, which leads back here.
    if (!text.isEmpty() && !logging) {
      logging = true;
      try {
        LoggerFactory.getLogger("console").info(text);
      } finally {
        logging = false;
      }
    }
  }
}
