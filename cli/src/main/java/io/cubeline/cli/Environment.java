package io.cubeline.cli;

import io.cubeline.cli.output.Output;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;

/**
 * All that a command knows of its process.
 *
 * @param program how the user calls Cubeline, for commands that are printed to be pasted
 * @param out for results
 * @param err for progress, warnings and errors
 */
record Environment(
    String program,
    Path workingFolder,
    Map<String, String> variables,
    InputStream in,
    boolean inIsTerminal,
    Output out,
    Output err) {}
