package io.cubeline.core.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing buffer to encode into. Fixed-width numbers are little-endian. */
public final class ByteSink {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes;
  private int size;

  public ByteSink(int capacity) {
    bytes = new byte[capacity];
  }

  public int size() {
    return size;
  }

  /** The buffer itself, which is valid up to {@link #size()} and until the next write. */
  public byte[] array() {
    return bytes;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  public void clear() {
    size = 0;
  }

  public void writeByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void writeInt(int value) {
    INTS.set(reserve(Integer.BYTES), size, value);
    size += Integer.BYTES;
  }

  /** Seven bits to a byte, lowest first. The value counts as unsigned. */
  public void writeVarLong(long value) {
    byte[] out = reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      out[size++] = (byte) (rest | 0x80);
    }
    out[size++] = (byte) rest;
  }

  public void write(byte[] source, int offset, int length) {
    System.arraycopy(source, offset, reserve(length), size, length);
    size += length;
  }

  /** Writes the length and then the bytes. */
  public void writeSized(byte[] source, int offset, int length) {
    writeVarLong(length);
    write(source, offset, length);
  }

  public void writeSized(byte[] source) {
    writeSized(source, 0, source.length);
  }

  /** Makes room for so many more bytes, and returns the buffer. */
  byte[] reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), size + (size >> 1)));
    }
    return bytes;
  }

  void advance(int written) {
    size += written;
  }
}
