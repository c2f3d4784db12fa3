package io.cubeline.core.model;

import static com.google.common.base.Strings.lenientFormat;
import static java.util.Objects.requireNonNull;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import io.cubeline.core.type.DataType;
import java.util.HashMap;
import java.util.Map;

/** The type of each shared global dictionary, as its first user has fixed it. */
public final class SharedDictionaries {
  private record User(String cube, DataType type) {}

  private final Map<String, User> firstUsers = new HashMap<>();

  /** The type of the values that a distinct count numbers. Text is alike, whatever its length. */
  public static DataType typeOf(Measure measure) {
    DataType type = requireNonNull(measure.argument()).type();
    return type.isText() ? DataType.STRING : type;
  }

  /** Refuses a cube that disagrees with itself, or with one that was added before. */
  public void add(CubeModel cube) {
    for (Measure measure : cube.measures()) {
      String name = measure.sharedDictionary();
      if (name != null) {
        User first =
            firstUsers.computeIfAbsent(name, any -> new User(cube.name(), typeOf(measure)));
        checkType(cube.name(), measure, first.cube, first.type);
      }
    }
  }

  /**
   * Refuses a cube's measure unless it counts the type that an earlier cube gave its dictionary.
   */
  public static void checkType(String cube, Measure measure, String earlierCube, DataType type) {
    if (!typeOf(measure).equals(type)) {
      throw new CubelineException(
          ErrorCode.BAD_DEFINITION,
          lenientFormat(
              "The global dictionary '%s' holds values of type %s, from the cube %s, but %s in the"
                  + " cube %s counts values of type %s. Cast them, or give this dictionary another"
                  + " name in global_dictionaries.",
              measure.sharedDictionary(),
              type,
              earlierCube,
              measure.text(),
              cube,
              typeOf(measure)));
    }
  }
}
