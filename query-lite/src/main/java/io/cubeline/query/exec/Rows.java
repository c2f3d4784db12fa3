package io.cubeline.query.exec;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are worked out when they are asked for, so that a plan can be explained unrun. */
@FunctionalInterface
public interface Rows {
  List<@Nullable Object[]> get() throws IOException;
}
