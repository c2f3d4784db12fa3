package io.cubeline.sources.files;

import java.io.IOException;
import java.util.List;

/** What is particular to CSV, JSON Lines or Parquet, for one table. */
interface FileFormat {
  /** The column of {@link #cells} with the file's position in the list. */
  String FILE = "file_index";

  /** The column of {@link #cells} with a hash of the whole row. */
  String HASH = Sql.own("hash");

  /** The column of {@link #cells} for the field at this position. */
  static String cell(int position) {
    return Sql.own("v" + position);
  }

  /** SQL for the row's file's item, of a list that has one for each file. */
  static String ofFile(String list) {
    return list + "[CAST(" + FILE + " AS BIGINT) + 1]";
  }

  FileLayout layout(DataFile file) throws IOException;

  /** A query for the rows of files that have one layout. */
  String cells(List<DataFile> files, FileLayout layout) throws IOException;

  /**
   * Looks into a file after DuckDB has refused it or one read with it. It reports the file's first
   * fault, or sees to it that {@link #cells} can read it.
   *
   * @return whether {@link #cells} now reads the file another way
   */
  boolean examine(DataFile file, FileLayout layout) throws IOException;

  /** Where a field first has this value, as in ", line 12"; empty if that cannot be told. */
  String locate(DataFile file, FileLayout layout, int position, String value) throws IOException;
}
