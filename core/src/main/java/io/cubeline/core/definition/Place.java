package io.cubeline.core.definition;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;

/**
 * Where something is written.
 *
 * @param file as users know it: relative to the project
 * @param line counted from 1
 * @param column counted from 1
 */
public record Place(String file, int line, int column) {
  /** A mistake in a definition, found here. */
  public CubelineException error(String message) {
    return error(ErrorCode.BAD_DEFINITION, message);
  }

  public CubelineException error(ErrorCode code, String message) {
    return new CubelineException(code, this + ": " + message);
  }

  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
