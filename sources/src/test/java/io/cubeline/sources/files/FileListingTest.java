package io.cubeline.sources.files;

import static io.cubeline.core.error.ErrorCode.BAD_DEFINITION;
import static io.cubeline.sources.files.TestProject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.definition.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileListingTest {
  private TestProject project;

  @BeforeEach
  void write(@TempDir Path folder) throws IOException {
    project = new TestProject(folder);
    for (String file :
        List.of(
            "a.csv", "b.csv", "[a].txt", "~$a.csv", "_c.csv", "x/y/c.csv", "_temporary/d.csv")) {
      project.file("d/" + file, "");
    }
    Files.createSymbolicLink(folder.resolve("d/x/loop"), folder.resolve("d"));
  }

  private List<String> list(String path) throws IOException {
    project.file("cubeline.yaml", "tables: {t: {path: '" + path + "'}}");
    return FileListing.of(Project.load(project.folder).definition().tables().get(0)).stream()
        .map(DataFile::name)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          d/*.csv | d/a.csv d/b.csv
          d/{a,z}.cs? | d/a.csv
          d/[b-z].csv | d/b.csv
          d/[a].txt | d/[a].txt
          d/_*.csv | d/_c.csv
          d/**/*.csv | d/a.csv d/b.csv d/x/y/c.csv
          ./d/../d/x/ | d/x/y/c.csv
          """)
  void findsWhatAPathStandsFor(String path, String files) throws IOException {
    assertThat(String.join(" ", list(path))).isEqualTo(files);
  }

  @Test
  void refusesWhatIsNoLocalGlob() {
    assertRefused(BAD_DEFINITION, () -> list("d/[a.csv")).contains("not a valid glob");
    assertRefused(BAD_DEFINITION, () -> list("store://d/a.csv")).contains("not a local path");
  }
}
