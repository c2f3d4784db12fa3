package io.cubeline.core.lattice;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A set of a cube's dimensions. The first dimension is the id's highest bit: of ABCD, ABC is 1110.
 *
 * @param width the number of dimensions in the cube
 */
public record Cuboid(long id, int width) {
  public static final int MAX_DIMENSIONS = 63;

  public Cuboid {
    checkArgument(width >= 1 && width <= MAX_DIMENSIONS, "a cube of %s dimensions", width);
    checkArgument(id >>> width == 0, "cuboid %s in a cube of %s dimensions", id, width);
  }

  /** The cuboid of all dimensions. */
  public static Cuboid base(int width) {
    return new Cuboid(-1L >>> (Long.SIZE - width), width);
  }

  /** The cuboid of the dimensions at these positions in the cube. */
  public static Cuboid of(int width, Collection<Integer> dimensions) {
    long id = 0;
    for (int dimension : dimensions) {
      id |= 1L << (width - 1 - Objects.checkIndex(dimension, width));
    }
    return new Cuboid(id, width);
  }

  public boolean has(int dimension) {
    return (id >>> (width - 1 - dimension) & 1) != 0;
  }

  public int size() {
    return Long.bitCount(id);
  }

  /** Whether it has every dimension of the other, and so can be rolled up to it. */
  public boolean covers(Cuboid other) {
    return (id & other.id) == other.id;
  }

  /** Its dimensions' positions in the cube, in row-key order. */
  public List<Integer> dimensions() {
    return IntStream.range(0, width).filter(this::has).boxed().toList();
  }

  /** Those of the items, one for each dimension of the cube, that it has. */
  public <T> List<T> select(List<T> perDimension) {
    return dimensions().stream().map(perDimension::get).toList();
  }

  @Override
  public String toString() {
    String bits = Long.toBinaryString(id);
    return "0".repeat(width - bits.length()) + bits;
  }
}
