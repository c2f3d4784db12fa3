package io.cubeline.advisor;

import static io.cubeline.advisor.Quoting.yaml;
import static java.util.stream.Collectors.joining;

import io.cubeline.core.model.TableSchema.Column;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Writes a table into {@code cubeline.yaml}. It only ever inserts text, so comments are kept. */
final class ProjectFile {
  static final String EMPTY =
      """
      # The source tables. A path may be a glob or a folder, of CSV, JSON Lines or Parquet files.
      # The type of a column that is not declared is inferred. Each cube has a file in cubes/.
      """;

  private ProjectFile() {}

  /** An entry of {@code tables}. */
  record Table(String name, String path, List<Column> columns) {
    String inBlock(String indent) {
      StringBuilder text = new StringBuilder(indent + yaml(name) + ":\n");
      text.append(indent).append("  path: ").append(yaml(path)).append('\n');
      if (!columns.isEmpty()) {
        text.append(indent).append("  columns:\n");
        columns.forEach(c -> text.append(indent).append("    ").append(entry(c)).append('\n'));
      }
      return text.toString();
    }

    String inFlow() {
      String declared = columns.stream().map(Table::entry).collect(joining(", "));
      return yaml(name) + ": {path: " + yaml(path) + ", columns: {" + declared + "}}";
    }

    private static String entry(Column column) {
      return yaml(column.name()) + ": " + yaml(column.type().toString());
    }
  }

  /** The text with the table added. For unusual YAML it may be wrong, so the caller checks it. */
  static String with(String text, Table table) {
    String newline = text.contains("\r\n") ? "\r\n" : "\n";
    String closed = text.isEmpty() || text.endsWith("\n") ? text : text + newline;
    Optional<NodeTuple> tables =
        new Compose(LoadSettings.builder().setBufferSize(closed.length() + 1).build())
            .composeString(closed).stream()
                .filter(MappingNode.class::isInstance)
                .flatMap(root -> ((MappingNode) root).getValue().stream())
                .filter(
                    e ->
                        e.getKeyNode() instanceof ScalarNode key
                            && key.getValue().equalsIgnoreCase("tables"))
                .findFirst();
    if (tables.isEmpty()) {
      return closed + ("tables:\n" + table.inBlock("  ")).replace("\n", newline);
    }
    int column = tables.get().getKeyNode().getStartMark().orElseThrow().getColumn() + 2;
    if (tables.get().getValueNode() instanceof MappingNode entries) {
      if (entries.getFlowStyle() == FlowStyle.FLOW) {
        int brace = closed.indexOf('{', offset(closed, entries.getStartMark().orElseThrow()));
        return insert(
            closed, brace + 1, table.inFlow() + (entries.getValue().isEmpty() ? "" : ", "));
      }
      column = entries.getValue().get(0).getKeyNode().getStartMark().orElseThrow().getColumn();
    }
    int key = offset(closed, tables.get().getKeyNode().getEndMark().orElseThrow());
    String block = table.inBlock(" ".repeat(column)).replace("\n", newline);
    return insert(closed, closed.indexOf('\n', key) + 1, block);
  }

  private static int offset(String text, Mark mark) {
    return text.offsetByCodePoints(0, mark.getIndex());
  }

  private static String insert(String text, int at, String piece) {
    return text.substring(0, at) + piece + text.substring(at);
  }
}
