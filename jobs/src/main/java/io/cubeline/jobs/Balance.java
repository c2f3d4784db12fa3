package io.cubeline.jobs;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Divides weighted items into groups of about equal weight. No group is empty. */
public final class Balance {
  private Balance() {}

  /** Keeps the items' order: each group is a run of consecutive ones. */
  public static <T> List<List<T>> inOrder(List<T> items, ToLongFunction<T> weight, int groups) {
    double total = Math.max(1, items.stream().mapToLong(weight).sum());
    Map<Integer, List<T>> byGroup = new TreeMap<>();
    long before = 0;
    for (T item : items) {
      long own = weight.applyAsLong(item);
      int group = (int) Math.min(groups - 1, (before + own / 2.0) / total * groups);
      byGroup.computeIfAbsent(group, unused -> new ArrayList<>()).add(item);
      before += own;
    }
    return List.copyOf(byGroup.values());
  }

  /** Gives each item, the heaviest first, to the group that is lightest so far. */
  public static <T> List<List<T>> evenly(List<T> items, ToLongFunction<T> weight, int groups) {
    record Group<T>(List<T> items, long weight) {}
    List<List<T>> all = new ArrayList<>();
    PriorityQueue<Group<T>> lightest = new PriorityQueue<>(Comparator.comparingLong(Group::weight));
    for (T item : items.stream().sorted(Comparator.comparingLong(weight).reversed()).toList()) {
      Group<T> group = all.size() < groups ? new Group<>(new ArrayList<>(), 0) : lightest.remove();
      if (group.items.isEmpty()) {
        all.add(group.items);
      }
      group.items.add(item);
      lightest.add(new Group<>(group.items, group.weight + weight.applyAsLong(item)));
    }
    return all;
  }
}
