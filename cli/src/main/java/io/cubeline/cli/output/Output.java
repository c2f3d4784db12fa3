package io.cubeline.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;

/** A standard stream, in UTF-8. */
public final class Output {
  private final Writer writer;
  private final boolean terminal;
  private final boolean essential;

  private Output(OutputStream stream, boolean terminal, boolean essential) {
    this.writer = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    this.terminal = terminal;
    this.essential = essential;
  }

  /** A stream whose failure ends the command, with {@link Closed} if its reader has left. */
  public static Output results(OutputStream stream, boolean terminal) {
    return new Output(stream, terminal, true);
  }

  /** A stream whose failure is ignored, so that a build outlives whoever watched it. */
  public static Output messages(OutputStream stream, boolean terminal) {
    return new Output(stream, terminal, false);
  }

  public boolean isTerminal() {
    return terminal;
  }

  /** Writes lines for people to read, at once, with control characters made visible. */
  public void say(String text) {
    write(Printable.lines(text) + "\n");
    flush();
  }

  /** Writes text as it is, into the buffer. */
  public void write(String text) {
    try {
      writer.write(text);
    } catch (IOException e) {
      failed(e);
    }
  }

  public void flush() {
    try {
      writer.flush();
    } catch (IOException e) {
      failed(e);
    }
  }

  private void failed(IOException e) {
    if (essential) {
      throw String.valueOf(e.getMessage()).contains("Broken pipe")
          ? new Closed(e)
          : new UncheckedIOException("Cannot write the results: " + e.getMessage(), e);
    }
  }

  /** The program that read the results has all that it wants, as {@code head} soon does. */
  public static final class Closed extends RuntimeException {
    private static final long serialVersionUID = 1;

    Closed(IOException cause) {
      super(cause);
    }
  }
}
