package io.cubeline.core.error;

/** Why something failed. The name is what {@code --format json} prints, so it never changes. */
public enum ErrorCode {
  /** A command's arguments are wrong. */
  BAD_CALL(Kind.WRONG),
  /** The project file or a cube file is wrong. */
  BAD_DEFINITION(Kind.WRONG),
  /** The source's data cannot be read as it is defined. */
  BAD_DATA(Kind.WRONG),
  /** A query cannot be parsed, names something unknown, or fails on a value. */
  BAD_QUERY(Kind.WRONG),
  /** A query is valid, but no cube can answer it exactly. */
  NO_CUBE(Kind.WRONG),
  LIMIT_EXCEEDED(Kind.WRONG),
  /** A stored file was written in a format that this release does not know. */
  NEWER_FORMAT(Kind.WRONG),
  /** The source has no rows for the range, or is still being written. */
  SOURCE_NOT_READY(Kind.NOT_NOW),
  /** A server is down, or cannot serve just now. */
  UNAVAILABLE(Kind.NOT_NOW),
  /** A login failed, or a server refused what the user may not do. */
  NOT_PERMITTED(Kind.WRONG),
  /** The user stopped a query. */
  CANCELLED(Kind.OTHER),
  /** A stored file is missing or fails its checksum. */
  DAMAGED_FILE(Kind.OTHER),
  /** What a build stored does not add up to what it read. */
  AUDIT_FAILED(Kind.OTHER),
  JOB_FAILED(Kind.OTHER);

  private enum Kind {
    WRONG,
    NOT_NOW,
    OTHER
  }

  private final Kind kind;

  ErrorCode(Kind kind) {
    this.kind = kind;
  }

  /** 2 where a retry cannot help, 75 where it may, and 1 otherwise. */
  public int exitStatus() {
    return switch (kind) {
      case WRONG -> 2;
      case NOT_NOW -> 75;
      case OTHER -> 1;
    };
  }
}
