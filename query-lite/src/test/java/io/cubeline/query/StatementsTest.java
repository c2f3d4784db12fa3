package io.cubeline.query;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StatementsTest {
  @Test
  void splitsAtSemicolonsOutsideQuotesAndComments() {
    String script =
        "\uFEFF-- it's; a report\r\nSELECT 'a;''b', \"c;\" /* ; */ FROM t;;\n\nSELECT"
            + " '\\'; SELECT 3 -- end;";

    assertThat(Statements.split(script))
        .containsExactly("SELECT 'a;''b', \"c;\" /* ; */ FROM t", "SELECT '\\'", "SELECT 3");
  }

  @Test
  void keepsAnUnclosedQuoteForTheParserToReport() {
    assertThat(Statements.split("SELECT 1; SELECT 'a; SELECT 2;"))
        .containsExactly("SELECT 1", "SELECT 'a; SELECT 2;");
    assertThat(Statements.split(" /* nothing */ ; ")).isEmpty();
  }

  @Test
  void knowsWhenAStatementIsComplete() {
    assertThat(Statements.isComplete("SELECT 1; -- done")).isTrue();
    assertThat(Statements.isComplete("")).isTrue();
    assertThat(Statements.isComplete("SELECT 1")).isFalse();
    assertThat(Statements.isComplete("SELECT ';")).isFalse();
    assertThat(Statements.isComplete("SELECT 1; /* ;")).isFalse();
  }
}
