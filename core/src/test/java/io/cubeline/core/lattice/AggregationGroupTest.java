package io.cubeline.core.lattice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.lattice.LatticeBuilder.TooManyCuboids;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class AggregationGroupTest {
  @Test
  void randomGroupsGiveTheSetsThatObeyTheirRules() throws TooManyCuboids {
    for (int seed = 0; seed < 500; seed++) {
      Random random = new Random(seed);
      int width = 1 + random.nextInt(10);
      LatticeBuilder lattice = new LatticeBuilder(width);
      Set<Long> expected = new HashSet<>(Set.of(Cuboid.base(width).id()));
      for (int groups = 1 + random.nextInt(3); groups > 0; groups--) {
        AggregationGroup group = randomGroup(random, width);
        List<Long> obeying =
            LongStream.range(1, 1L << width).filter(id -> obeys(id, group)).boxed().toList();
        assertThat(group.count()).as("seed %s: %s", seed, group).isEqualTo(obeying.size());
        expected.addAll(obeying);
        lattice.add(group);
      }
      assertThat(Set.copyOf(lattice.build().ids())).as("seed %s", seed).isEqualTo(expected);
    }
  }

  @Test
  void theWidestGroupIsCountedWithoutBeingListed() {
    assertThat(AggregationGroup.unrestricted(63).count()).isEqualTo(Long.MAX_VALUE);
    assertThatThrownBy(() -> new LatticeBuilder(63).add(AggregationGroup.unrestricted(63)))
        .isInstanceOf(TooManyCuboids.class);
  }

  @Test
  void aWideGroupWithFewDimensionsAtATimeIsListed() throws TooManyCuboids {
    LatticeBuilder lattice = new LatticeBuilder(63);
    lattice.add(new AggregationGroup(Long.MAX_VALUE, 0, List.of(), List.of(), 2));
    assertThat(lattice.build().ids()).hasSize(1 + 63 + 63 * 62 / 2);
  }

  @Test
  void cuboidsThatGroupsShareCountOnceAgainstTheLimit() throws TooManyCuboids {
    LatticeBuilder lattice = new LatticeBuilder(16);
    lattice.add(free(0x7fff));
    lattice.add(free(0x3fff));
    assertThat(lattice.build().ids()).hasSize(Lattice.MAX_CUBOIDS);
    assertThatThrownBy(() -> lattice.add(free(0x8000))).hasMessage("at least 32769 cuboids");
  }

  private static AggregationGroup free(long include) {
    return new AggregationGroup(include, 0, List.of(), List.of(), 63);
  }

  private static boolean obeys(long id, AggregationGroup group) {
    for (List<Long> levels : group.hierarchies()) {
      for (int i = 1; i < levels.size(); i++) {
        if ((id & levels.get(i)) != 0 && (id & levels.get(i - 1)) == 0) {
          return false;
        }
      }
    }
    return (id & ~group.include()) == 0
        && (id & group.mandatory()) == group.mandatory()
        && group.joints().stream().allMatch(joint -> (id & joint) == 0 || (id & joint) == joint)
        && Long.bitCount(id) <= group.maxDimensions();
  }

  private static AggregationGroup randomGroup(Random random, int width) {
    List<Long> bits = new ArrayList<>(LongStream.range(0, width).mapToObj(i -> 1L << i).toList());
    Collections.shuffle(bits, random);
    int included = 1 + random.nextInt(width);
    long include = 0;
    long mandatory = 0;
    List<List<Long>> hierarchies = new ArrayList<>();
    List<Long> joints = new ArrayList<>();
    for (int from = 0; from < included; ) {
      List<Long> run = bits.subList(from, Math.min(included, from + 1 + random.nextInt(3)));
      long set = run.stream().mapToLong(Long::longValue).sum();
      include |= set;
      switch (random.nextInt(5)) {
        case 0 -> mandatory |= set;
        case 1 -> hierarchies.add(run);
        case 2 -> joints.add(set);
        default -> {}
      }
      from += run.size();
    }
    int most = Long.bitCount(mandatory) + random.nextInt(width + 1);
    return new AggregationGroup(include, mandatory, hierarchies, joints, most);
  }
}
