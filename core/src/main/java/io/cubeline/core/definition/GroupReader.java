package io.cubeline.core.definition;

import io.cubeline.core.definition.Section.Shape;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.lattice.AggregationGroup;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.lattice.Lattice;
import io.cubeline.core.lattice.LatticeBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads one of a cube's aggregation groups, and explains rules that contradict each other. */
final class GroupReader {
  static final int MAX_GROUPS = 1000;

  static final Shape GROUP =
      new Shape(
          "a group",
          "groups: [{mandatory: [dt], hierarchies: [[province, city]]}]",
          List.of("include", "mandatory", "hierarchies", "joints", "max_dimensions"),
          Map.of());

  private final DimensionNames dimensions;
  private final Section group;
  private final long include;
  private final long mandatory;

  /** The hierarchy or joint that has each dimension, by its bit. */
  private final Map<Long, String> rules = new HashMap<>();

  private GroupReader(YamlNode node, DimensionNames dimensions) {
    this.dimensions = dimensions;
    this.group = new Section(node, GROUP);
    long included = 0;
    for (Written name :
        group.optional("include").isPresent()
            ? group.texts("include", "include: [dt, page]")
            : dimensions.all()) {
      included |= dimensions.bitOf(name);
    }
    this.include = included;
    long always = 0;
    for (YamlNode name : group.list("mandatory", "mandatory: [dt]")) {
      always |= bitIn(included, name.asText("An item of 'mandatory'"));
    }
    this.mandatory = always;
  }

  /** The lattice of a cube file's {@code groups}. Without any, every set of dimensions is in it. */
  static Lattice lattice(List<YamlNode> groups, DimensionNames dimensions) {
    if (groups.size() > MAX_GROUPS) {
      throw groups
          .get(MAX_GROUPS)
          .place()
          .error(
              ErrorCode.LIMIT_EXCEEDED,
              "The cube has more than " + MAX_GROUPS + " groups, the limit. Unite some.");
    }
    int width = dimensions.all().size();
    LatticeBuilder lattice = new LatticeBuilder(width);
    if (groups.isEmpty()) {
      Place place = dimensions.all().get(0).place();
      add(
          lattice,
          AggregationGroup.unrestricted(width),
          place,
          width + " dimensions and no groups");
    }
    for (YamlNode node : groups) {
      add(lattice, new GroupReader(node, dimensions).read(), node.place(), "this group");
    }
    return lattice.build();
  }

  private static void add(
      LatticeBuilder lattice, AggregationGroup group, Place place, String culprit) {
    try {
      lattice.add(group);
    } catch (LatticeBuilder.TooManyCuboids e) {
      throw place.error(
          ErrorCode.LIMIT_EXCEEDED,
          String.format(
              Locale.ROOT,
              "With %s, the cube has at least %,d cuboids, and the limit is %,d. Under 'groups',"
                  + " include only dimensions that are queried together, or add mandatory,"
                  + " hierarchies, joints or max_dimensions.",
              culprit,
              e.atLeast(),
              Lattice.MAX_CUBOIDS));
    }
  }

  private AggregationGroup read() {
    List<List<Long>> hierarchies = new ArrayList<>();
    for (List<Written> levels : lists("hierarchies", "hierarchies: [[province, city]]")) {
      hierarchies.add(hierarchy(levels));
    }
    List<Long> joints =
        lists("joints", "joints: [[os, browser]]").stream()
            .map(this::joint)
            .filter(joint -> joint != 0)
            .toList();
    return new AggregationGroup(include, mandatory, hierarchies, joints, maxDimensions());
  }

  private List<List<Written>> lists(String key, String example) {
    return group.list(key, example).stream()
        .map(list -> list.asTexts("Each of '" + key + "'", example))
        .toList();
  }

  /** The levels that a cuboid may leave out: mandatory ones may lead a hierarchy. */
  private List<Long> hierarchy(List<Written> levels) {
    List<Long> optional = new ArrayList<>();
    for (Written level : levels) {
      long bit = claim(level, "a hierarchy");
      if ((bit & mandatory) == 0) {
        optional.add(bit);
      } else if (!optional.isEmpty()) {
        throw level.error(
            "'"
                + level
                + "' is mandatory, but its hierarchy allows it only with the levels before it."
                + " Make those mandatory too, or take it out of one rule.");
      }
    }
    return optional;
  }

  /** The joint's dimensions, or none if all are mandatory anyway. */
  private long joint(List<Written> members) {
    long joint = 0;
    for (Written member : members) {
      joint |= claim(member, "a joint");
    }
    for (Written member : members) {
      if ((dimensions.bitOf(member) & mandatory) != 0 && (joint & ~mandatory) != 0) {
        throw member.error(
            "'"
                + member
                + "' is mandatory, but its joint allows it only with the joint's other dimensions."
                + " Make those mandatory too, or take it out of one rule.");
      }
    }
    return joint & ~mandatory;
  }

  private int maxDimensions() {
    if (group.optional("max_dimensions").isEmpty()) {
      return Cuboid.MAX_DIMENSIONS;
    }
    YamlNode node = group.required("max_dimensions");
    int most = node.asNumber("'max_dimensions'", 1, Cuboid.MAX_DIMENSIONS);
    if (most < Long.bitCount(mandatory)) {
      throw node.place()
          .error(
              "'max_dimensions' is "
                  + most
                  + ", but it counts the "
                  + Long.bitCount(mandatory)
                  + " mandatory dimensions too, so the group has no cuboid. Raise it.");
    }
    return most;
  }

  private long claim(Written name, String rule) {
    long bit = bitIn(include, name);
    String earlier = rules.putIfAbsent(bit, rule + " on line " + name.place().line());
    if (earlier != null) {
      throw name.error(
          "'"
              + name
              + "' is already in "
              + earlier
              + ". Within a group, a dimension may be in one hierarchy or joint. Take it out of"
              + " one, or move that rule to a group of its own.");
    }
    return bit;
  }

  private long bitIn(long included, Written name) {
    long bit = dimensions.bitOf(name);
    if ((bit & included) == 0) {
      throw name.error(
          "'"
              + name
              + "' is in a rule of a group that does not include it. Add it to 'include', or take"
              + " it out of the rule.");
    }
    return bit;
  }
}
