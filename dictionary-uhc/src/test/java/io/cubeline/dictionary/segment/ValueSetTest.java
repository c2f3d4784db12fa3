package io.cubeline.dictionary.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.cubeline.core.bytes.ByteStrings;
import java.util.Arrays;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class ValueSetTest {
  @Test
  void valuesSortByTheirUnsignedBytes() {
    Random random = new Random(1);
    byte[] alphabet = {0, 1, 127, -128, -1};
    for (int trial = 0; trial < 200; trial++) {
      int prefix = random.nextInt(12);
      ByteStrings all = new ByteStrings(16);
      ValueSet set = new ValueSet();
      TreeSet<byte[]> expected = new TreeSet<>(Arrays::compareUnsigned);
      for (int count = trial * trial / 10; count > 0; count--) {
        byte[] value = new byte[prefix + random.nextInt(14)];
        for (int at = prefix; at < value.length; at++) {
          value[at] = alphabet[random.nextInt(1 + trial % alphabet.length)];
        }
        all.add(value);
        set.add(all, all.size() - 1);
        expected.add(value);
      }
      assertThat(Arrays.stream(set.sorted()).mapToObj(set.values()::get).toArray(byte[][]::new))
          .isDeepEqualTo(expected.toArray(byte[][]::new));
    }
  }
}
