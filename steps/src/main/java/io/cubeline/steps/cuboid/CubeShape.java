package io.cubeline.steps.cuboid;

import io.cubeline.core.dictionary.StoredDictionary;
import io.cubeline.core.key.KeyLayout;
import io.cubeline.core.lattice.Cuboid;
import io.cubeline.core.measure.Slot;
import java.util.List;

/** What a task needs to know to read and write a segment's rows. */
public record CubeShape(List<Slot> slots, List<StoredDictionary> dictionaries) {
  public CubeShape {
    slots = List.copyOf(slots);
    dictionaries = List.copyOf(dictionaries);
  }

  public Cuboid cuboid(long id) {
    return new Cuboid(id, dictionaries.size());
  }

  public KeyLayout keyLayout(Cuboid cuboid) {
    return StoredDictionary.keyLayout(cuboid.select(dictionaries));
  }
}
