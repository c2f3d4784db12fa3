package io.cubeline.expressions;

import io.cubeline.core.definition.Written;
import io.cubeline.core.model.TableSchema;
import java.io.IOException;

/** Finds the columns of source tables. */
@FunctionalInterface
public interface Schemas {
  /** An unknown table is an error at the place where it is named. */
  TableSchema schema(Written table) throws IOException;
}
