package io.cubeline.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cubeline.cli.output.Output;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;

/** The {@code cubeline} process. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // The launcher says how it was called, and which streams are terminals.
    Environment environment =
        new Environment(
            System.getProperty("cubeline.program", "cubeline"),
            Path.of("").toAbsolutePath(),
            System.getenv(),
            System.in,
            Boolean.getBoolean("cubeline.terminal.in"),
            Output.results(
                new FileOutputStream(FileDescriptor.out),
                Boolean.getBoolean("cubeline.terminal.out")),
            Output.messages(
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("cubeline.terminal.err")
                    && !"dumb".equals(System.getenv("TERM"))));
    PrintStream chatter = new PrintStream(new LibraryChatter(), true, UTF_8);
    System.setOut(chatter);
    System.setErr(chatter);
    System.exit(Cli.run(environment, args));
  }
}
