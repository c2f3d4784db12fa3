package io.cubeline.cli;

import io.cubeline.cli.output.JsonLine;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.io.IOException;
import java.util.List;

/** Runs statements in turn, and goes on after one that is refused. */
record Script(CubelineCommand cubeline, boolean json, Action action) {
  /** Runs a statement and prints its result. */
  interface Action {
    void run(String statement) throws IOException;
  }

  /** Returns the exit status: 2 after a refusal, unless another statement failed with 1. */
  int run(List<String> statements) throws IOException {
    int status = 0;
    for (int i = 0; i < statements.size(); i++) {
      if (i > 0 && !json) {
        cubeline.out().say("");
      }
      try {
        action.run(statements.get(i));
      } catch (CubelineException e) {
        if (json) {
          new JsonLine().with("error", Cli.json(e)).print(cubeline.out());
        }
        String which = statements.size() > 1 ? "Statement " + (i + 1) + ": " : "";
        cubeline.err().say("error: " + which + e.getMessage());
        status = status == 0 ? e.code().exitStatus() : Math.min(status, e.code().exitStatus());
        if (e.code() == ErrorCode.CANCELLED) {
          break;
        }
      }
    }
    return status;
  }
}
