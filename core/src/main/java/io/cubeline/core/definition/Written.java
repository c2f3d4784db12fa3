package io.cubeline.core.definition;

import io.cubeline.core.error.CubelineException;

/** A name or an expression as the user wrote it, with its place for messages. */
public record Written(String text, Place place) {
  public CubelineException error(String message) {
    return place.error(message);
  }

  @Override
  public String toString() {
    return text;
  }
}
