package io.cubeline.core.lattice;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The cuboids of a cube.
 *
 * @param width the number of dimensions
 * @param ids in any order; they are kept with more dimensions first, and then the higher id first
 */
public record Lattice(int width, List<Long> ids) {
  public static final int MAX_CUBOIDS = 32_768;

  public Lattice {
    ids =
        ids.stream()
            .distinct()
            .sorted(
                Comparator.<Long>comparingInt(Long::bitCount)
                    .thenComparingLong(id -> id)
                    .reversed())
            .toList();
    checkArgument(ids.size() <= MAX_CUBOIDS, "%s cuboids", ids.size());
    checkArgument(
        !ids.isEmpty() && ids.get(0) == Cuboid.base(width).id(), "the base cuboid is missing");
  }

  public Cuboid base() {
    return Cuboid.base(width);
  }

  public List<Cuboid> cuboids() {
    return ids.stream().map(id -> new Cuboid(id, width)).toList();
  }

  /**
   * The cuboids below the base, grouped by their number of dimensions, most first. One MapReduce
   * round builds each layer. A size that no cuboid has makes no layer.
   */
  public List<List<Cuboid>> layers() {
    return List.copyOf(
        cuboids().stream()
            .skip(1)
            .collect(Collectors.groupingBy(Cuboid::size, LinkedHashMap::new, Collectors.toList()))
            .values());
  }
}
