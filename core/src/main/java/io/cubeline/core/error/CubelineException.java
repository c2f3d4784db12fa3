package io.cubeline.core.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure explained for users: its message names the cause, the place and the cure. */
public final class CubelineException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  public CubelineException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public CubelineException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
