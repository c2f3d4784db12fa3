package io.cubeline.core.lattice;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Unites a cube's groups with its base cuboid. Groups may overlap: a cuboid counts once. */
public final class LatticeBuilder {
  private final int width;
  private final Set<Long> ids = new HashSet<>();

  public LatticeBuilder(int width) {
    this.width = width;
    ids.add(Cuboid.base(width).id());
  }

  /**
   * Adds a group's cuboids. It is counted first, so that no more than the limit are ever listed.
   *
   * @throws TooManyCuboids if the cube then has more than {@link Lattice#MAX_CUBOIDS}
   */
  public void add(AggregationGroup group) throws TooManyCuboids {
    long count = group.count();
    if (count > Lattice.MAX_CUBOIDS) {
      throw new TooManyCuboids(count);
    }
    group.forEachCuboid(ids::add);
    if (ids.size() > Lattice.MAX_CUBOIDS) {
      throw new TooManyCuboids(ids.size());
    }
  }

  public Lattice build() {
    return new Lattice(width, List.copyOf(ids));
  }

  /** A cube passed the limit on cuboids. */
  public static final class TooManyCuboids extends Exception {
    private static final long serialVersionUID = 1;

    private final long atLeast;

    TooManyCuboids(long atLeast) {
      super("at least " + atLeast + " cuboids");
      this.atLeast = atLeast;
    }

    public long atLeast() {
      return atLeast;
    }
  }
}
