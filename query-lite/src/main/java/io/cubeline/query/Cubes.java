package io.cubeline.query;

import io.cubeline.core.definition.Project;
import io.cubeline.core.definition.QueryRules;
import io.cubeline.core.error.CubelineException;
import java.util.List;

/** The cubes that queries may read. It is asked anew for each query, so that edits take effect. */
public interface Cubes {
  List<String> names();

  /**
   * The cube's settings for queries.
   *
   * @throws CubelineException if its file is broken
   */
  QueryRules rules(String cube);

  static Cubes of(Project project) {
    return new Cubes() {
      @Override
      public List<String> names() {
        return project.cubeNames();
      }

      @Override
      public QueryRules rules(String cube) {
        return project.cube(cube).queryRules();
      }
    };
  }
}
