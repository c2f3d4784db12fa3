package io.cubeline.query.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.roaringbitmap.RoaringBitmap.bitmapOf;

import io.cubeline.query.scan.KeyRanges.Prefix;
import java.util.List;
import org.junit.jupiter.api.Test;

class KeyRangesTest {
  @Test
  void listsLeadingIdsSoThatALaterFieldCanSeek() {
    assertThat(KeyRanges.of(List.of(bitmapOf(1, 2), bitmapOf(3, 4, 7), bitmapOf(0, 1)), 2, 10))
        .containsExactly(
            new Prefix(List.of(1), 3, 4),
            new Prefix(List.of(1), 7, 7),
            new Prefix(List.of(2), 3, 4),
            new Prefix(List.of(2), 7, 7));
  }

  @Test
  void widensRangesRatherThanPassTheirNumber() {
    assertThat(KeyRanges.of(List.of(bitmapOf(1, 3, 5, 7), bitmapOf(2)), 2, 2))
        .containsExactly(new Prefix(List.of(), 1, 1), new Prefix(List.of(), 3, 7));
  }

  @Test
  void givesNoneWhereNothingIsNarrowed() {
    assertThat(KeyRanges.of(List.of(bitmapOf(0, 1)), 0, 10)).isEmpty();
  }
}
