package io.cubeline.core.key;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One packed key: words of at most 63 bits, the most significant first. */
public final class Key implements Comparable<Key> {
  private final long[] words;

  Key(long[] words) {
    this.words = words;
  }

  long word(int index) {
    return words[index];
  }

  /** Reads what {@link #toBytes()} gave. */
  public static Key fromBytes(byte[] bytes, int offset, int length) {
    long[] words = new long[length / Long.BYTES];
    ByteBuffer.wrap(bytes, offset, length).asLongBuffer().get(words);
    return new Key(words);
  }

  /** Big-endian, so that the bytes sort as the keys do. */
  public byte[] toBytes() {
    ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES);
    bytes.asLongBuffer().put(words);
    return bytes.array();
  }

  @Override
  public int compareTo(Key other) {
    return Arrays.compare(words, other.words);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && Arrays.equals(words, key.words);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(words);
  }

  @Override
  public String toString() {
    return Arrays.stream(words).mapToObj(Long::toHexString).collect(joining(":"));
  }
}
