package io.cubeline.sources.files;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file's columns, and how to get at them. A file that holds nothing has none.
 *
 * @param whole whether the shapes are those of all rows, rather than of the first ones
 * @param csv null for other formats
 */
record FileLayout(List<Field> fields, boolean whole, @Nullable CsvDialect csv) {
  static final FileLayout EMPTY = new FileLayout(List.of(), true, null);

  FileLayout {
    fields = List.copyOf(fields);
  }

  /**
   * A column of one file.
   *
   * @param key as the file spells it
   * @param storedType DuckDB's name for its type, which is VARCHAR in text files
   * @param shapes of the values that were seen
   * @param inFolder whether a folder's name gives its value. Such fields come last.
   */
  record Field(String key, String storedType, Shapes shapes, boolean inFolder) {
    static Field text(String key, Shapes shapes) {
      return new Field(key, "VARCHAR", shapes, false);
    }

    String name() {
      return Shape.trim(key);
    }

    Field with(Shapes seen) {
      return new Field(key, storedType, seen, inFolder);
    }
  }

  /** The positions of the fields of this name, in any letter case. */
  List<Integer> positionsOf(String name) {
    List<Integer> positions = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        positions.add(i);
      }
    }
    return positions;
  }

  List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** With the columns that the file's folders give it, unless it has them itself. */
  FileLayout withFolders(DataFile file) {
    List<Field> all = new ArrayList<>(fields);
    file.folderValues()
        .forEach(
            (name, value) -> {
              if (!fields.isEmpty() && positionsOf(name).isEmpty()) {
                all.add(new Field(name, "VARCHAR", Shape.of(value), true));
              }
            });
    return new FileLayout(all, whole, csv);
  }

  FileLayout withoutFolders() {
    return new FileLayout(fields.stream().filter(f -> !f.inFolder()).toList(), whole, csv);
  }

  Shapes shapesOf(String name) {
    return positionsOf(name).stream()
        .map(position -> fields.get(position).shapes())
        .reduce(Shapes.NONE, Shapes::plus);
  }

  /** Equal for files that one scan can read together. */
  FileLayout withoutShapes() {
    return new FileLayout(fields.stream().map(f -> f.with(Shapes.NONE)).toList(), true, csv);
  }
}
