package io.cubeline.core.lattice;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * The rules that choose some of a cube's cuboids. Sets of dimensions are given as cuboid ids.
 *
 * @param include the dimensions that its cuboids may have
 * @param mandatory those that all of them have
 * @param hierarchies each a list of single dimensions, coarsest first, of which a cuboid has a
 *     prefix
 * @param joints each a set of which a cuboid has all or none
 * @param maxDimensions the most that a cuboid has, the mandatory ones included
 */
public record AggregationGroup(
    long include,
    long mandatory,
    List<List<Long>> hierarchies,
    List<Long> joints,
    int maxDimensions) {

  public AggregationGroup {
    hierarchies = hierarchies.stream().map(List::copyOf).toList();
    joints = List.copyOf(joints);
    checkArgument(include > 0, "a group of the dimensions %s", include);
    checkArgument(Long.bitCount(mandatory) <= maxDimensions, "too many mandatory dimensions");
    List<Long> rules = new ArrayList<>(joints);
    hierarchies.forEach(rules::addAll);
    checkArgument(!rules.contains(0L), "an empty joint or level");
    rules.add(mandatory);
    long unruled = include;
    for (long rule : rules) {
      checkArgument((rule & unruled) == rule, "%s is in two rules, or outside the group", rule);
      unruled &= ~rule;
    }
  }

  /** The group of all dimensions, with no rules. */
  public static AggregationGroup unrestricted(int width) {
    return new AggregationGroup(Cuboid.base(width).id(), 0, List.of(), List.of(), width);
  }

  /** How many cuboids it has, found without listing them. */
  public long count() {
    long[] waysBySize = new long[Math.min(maxDimensions, Long.bitCount(include)) + 1];
    waysBySize[Long.bitCount(mandatory)] = 1;
    for (List<Long> options : choices()) {
      for (int size = waysBySize.length - 1; size > 0; size--) {
        for (long option : options) {
          int before = size - Long.bitCount(option);
          waysBySize[size] += before >= 0 ? waysBySize[before] : 0;
        }
      }
    }
    // The empty set is no cuboid, so the sum is at most 2^63 - 1.
    return Arrays.stream(waysBySize).skip(1).reduce(0, LongMath::checkedAdd);
  }

  /** Gives each of its cuboids' ids once, in time proportional to their number. */
  void forEachCuboid(LongConsumer action) {
    extend(mandatory, choices(), 0, action);
  }

  private void extend(long cuboid, List<List<Long>> choices, int next, LongConsumer action) {
    if (cuboid != 0) {
      action.accept(cuboid);
    }
    for (int i = next; i < choices.size(); i++) {
      for (long option : choices.get(i)) {
        if (Long.bitCount(cuboid | option) <= maxDimensions) {
          extend(cuboid | option, choices, i + 1, action);
        }
      }
    }
  }

  /** Independent choices: from each list, a cuboid takes one set or none. */
  private List<List<Long>> choices() {
    List<List<Long>> choices = new ArrayList<>();
    long free = include & ~mandatory;
    for (List<Long> hierarchy : hierarchies) {
      List<Long> prefixes = new ArrayList<>();
      long prefix = 0;
      for (long level : hierarchy) {
        prefix |= level;
        prefixes.add(prefix);
      }
      choices.add(prefixes);
      free &= ~prefix;
    }
    for (long joint : joints) {
      choices.add(List.of(joint));
      free &= ~joint;
    }
    for (; free != 0; free &= free - 1) {
      choices.add(List.of(Long.lowestOneBit(free)));
    }
    return choices;
  }
}
