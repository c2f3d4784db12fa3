package io.cubeline.core.cluster;

import io.cubeline.core.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Hadoop and Hive properties for some cubes or steps. Where rules disagree, a later one wins. */
public record Overrides(List<Rule> rules) {
  public static final Overrides NONE = new Overrides(List.of());

  public Overrides {
    rules = List.copyOf(rules);
  }

  /**
   * Properties, and where they apply.
   *
   * @param cube null for every cube
   * @param step a step's name or its kind's label; null for every step
   */
  public record Rule(
      @Nullable String cube,
      @Nullable String step,
      Map<String, String> hadoop,
      Map<String, String> hive) {
    public Rule {
      hadoop = Map.copyOf(hadoop);
      hive = Map.copyOf(hive);
    }

    private boolean covers(String otherCube, Step otherStep) {
      return (cube == null || cube.equalsIgnoreCase(otherCube))
          && (step == null
              || step.equalsIgnoreCase(otherStep.name())
              || step.equalsIgnoreCase(otherStep.kind().label()));
    }
  }

  public Map<String, String> hadoop(String cube, Step step) {
    return collect(cube, step, Rule::hadoop);
  }

  public Map<String, String> hive(String cube, Step step) {
    return collect(cube, step, Rule::hive);
  }

  private Map<String, String> collect(
      String cube, Step step, Function<Rule, Map<String, String>> properties) {
    Map<String, String> all = new HashMap<>();
    rules.stream().filter(rule -> rule.covers(cube, step)).map(properties).forEach(all::putAll);
    return Map.copyOf(all);
  }
}
