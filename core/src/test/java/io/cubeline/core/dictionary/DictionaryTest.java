package io.cubeline.core.dictionary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.bytes.ByteStrings;
import io.cubeline.core.error.CubelineException;
import io.cubeline.core.storage.StoredFile;
import io.cubeline.core.storage.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DictionaryTest {
  @TempDir Path folder;

  @Test
  void idsFollowTheValuesOrderAcrossBlocksAndShards() throws IOException {
    Random random = new Random(1);
    TreeSet<byte[]> distinct = new TreeSet<>(Arrays::compareUnsigned);
    distinct.add(new byte[0]);
    distinct.add(new byte[50_000]);
    while (distinct.size() < 3000) {
      distinct.add(randomValue(random));
    }
    List<byte[]> values = List.copyOf(distinct);
    StoredDictionary stored =
        new StoredDictionary(
            List.of(
                write("a", values.subList(0, 1)),
                write("b", values.subList(1, 1700)),
                write("c", values.subList(1700, 3000))));

    try (Dictionary dictionary = new Dictionary(Warehouse.local(folder), stored)) {
      for (int id = 1; id <= values.size(); id++) {
        assertThat(dictionary.value(id)).isEqualTo(values.get(id - 1));
        assertThat(dictionary.search(values.get(id - 1))).isEqualTo(id);

        byte[] other = randomValue(random);
        int found = Collections.binarySearch(values, other, Arrays::compareUnsigned);
        assertThat(dictionary.search(other)).isEqualTo(found >= 0 ? found + 1 : found);
      }
    }
  }

  @Test
  void noChangedByteGivesAWrongValue() throws IOException {
    List<byte[]> values = List.of("ann".getBytes(UTF_8), "anna".getBytes(UTF_8));
    StoredDictionary stored = new StoredDictionary(List.of(write("a", values)));
    Path file = folder.resolve(".cubeline/a");
    byte[] whole = Files.readAllBytes(file);

    for (int at = 0; at < whole.length; at++) {
      byte[] damaged = whole.clone();
      damaged[at] ^= 2;
      Files.write(file, damaged);
      try (Dictionary dictionary = new Dictionary(Warehouse.local(folder), stored)) {
        assertThatThrownBy(() -> dictionary.value(2))
            .isInstanceOf(CubelineException.class)
            .hasMessageContaining(file.toString());
      }
    }
  }

  private static byte[] randomValue(Random random) {
    byte[] value = new byte[random.nextInt(9)];
    for (int i = 0; i < value.length; i++) {
      value[i] = (byte) (random.nextInt(4) * 85);
    }
    return value;
  }

  private StoredDictionary.Shard write(String name, List<byte[]> values) throws IOException {
    Warehouse warehouse = Warehouse.local(folder);
    ByteStrings strings = new ByteStrings(0);
    values.forEach(strings::add);
    long written;
    try (OutputStream out = warehouse.fileSystem().create(warehouse.resolve(name))) {
      DictionaryWriter writer = new DictionaryWriter(out);
      for (int i = 0; i < 2 * strings.size(); i++) {
        writer.add(strings, i / 2);
      }
      written = writer.finish();
    }
    return new StoredDictionary.Shard(StoredFile.of(warehouse, warehouse.resolve(name)), written);
  }
}
