package io.cubeline.core.bytes;

import java.util.Arrays;

/** Reads what a {@link ByteSink} wrote. It trusts the bytes, so check their checksum first. */
public final class ByteSource {
  private final byte[] bytes;
  private int position;

  public ByteSource(byte[] bytes) {
    this.bytes = bytes;
  }

  public byte[] array() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public void skip(int length) {
    position += length;
  }

  public int readByte() {
    return bytes[position++] & 0xFF;
  }

  public int readInt() {
    position += Integer.BYTES;
    return (int) ByteSink.INTS.get(bytes, position - Integer.BYTES);
  }

  public long readVarLong() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[position++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public int readVarInt() {
    return Math.toIntExact(readVarLong());
  }

  public byte[] readSized() {
    int length = readVarInt();
    position += length;
    return Arrays.copyOfRange(bytes, position - length, position);
  }
}
