package io.cubeline.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

/** A module compiles only against what its POM names, so the POMs show the whole structure. */
class ModuleOrderTest {
  @Test
  void aModuleUsesOnlyThoseListedAboveIt() throws Exception {
    List<String> modules = select(".", "/project/modules/module");
    assertThat(modules).startsWith("core").contains("cli");
    for (String module : modules) {
      assertThat(uses(module, "true()"))
          .as("the modules that %s uses", module)
          .isSubsetOf(modules.subList(0, modules.indexOf(module)));
    }
  }

  @Test
  void queriesNeedNeitherSourcesNorSteps() throws Exception {
    assertThat(needs("query-lite")).contains("core").doesNotContain("sources", "steps");
  }

  private static Set<String> needs(String module) throws Exception {
    Set<String> all = new HashSet<>();
    for (String used : uses(module, "not(scope='test')")) {
      all.add(used);
      all.addAll(needs(used));
    }
    return all;
  }

  private static List<String> uses(String module, String condition) throws Exception {
    String path = "//dependency[groupId='io.cubeline'][" + condition + "]/artifactId";
    return select(module, path).stream().map(name -> name.replaceFirst("^cubeline-", "")).toList();
  }

  private static List<String> select(String module, String path) throws Exception {
    var pom =
        DocumentBuilderFactory.newDefaultInstance()
            .newDocumentBuilder()
            .parse(Path.of("..", module, "pom.xml").toFile());
    NodeList nodes =
        (NodeList)
            XPathFactory.newDefaultInstance()
                .newXPath()
                .evaluate(path, pom, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }
}
