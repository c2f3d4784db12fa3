package io.cubeline.core.key;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Arrays;
import java.util.List;

/**
 * How ids are packed into {@code long} words, so that keys sort as their fields do. A word takes
 * whole fields while they fit in 63 bits, with its last field in the lowest bits.
 */
public final class KeyLayout {
  private static final int WORD_BITS = 63;

  private final int[] bits;
  private final int[] word;
  private final int[] shift;
  private final int words;

  private KeyLayout(int[] bits) {
    this.bits = bits;
    word = new int[bits.length];
    shift = new int[bits.length];
    int current = 0;
    for (int field = 0, used = 0; field < bits.length; field++) {
      if (used + bits[field] > WORD_BITS) {
        current++;
        used = 0;
      }
      word[field] = current;
      used += bits[field];
    }
    words = current + 1;
    for (int field = bits.length - 2; field >= 0; field--) {
      shift[field] = word[field] == word[field + 1] ? shift[field + 1] + bits[field + 1] : 0;
    }
  }

  /** A layout with a field for each of these highest ids. There may be none. */
  public static KeyLayout forIds(int... highestIds) {
    return new KeyLayout(
        Arrays.stream(highestIds)
            .map(id -> Integer.SIZE - Integer.numberOfLeadingZeros(id))
            .toArray());
  }

  public int fields() {
    return bits.length;
  }

  public int words() {
    return words;
  }

  /** Packs rows, given an array of ids for each field. */
  public Keys pack(List<int[]> ids, int rows) {
    checkArgument(ids.size() == fields(), "%s columns for %s fields", ids.size(), fields());
    long[][] packed = new long[words][rows];
    for (int field = 0; field < fields(); field++) {
      long[] to = packed[word[field]];
      int[] from = ids.get(field);
      int by = shift[field];
      for (int row = 0; row < rows; row++) {
        to[row] |= (long) from[row] << by;
      }
    }
    return new Keys(packed);
  }

  /** One field's id in every row. */
  public int[] ids(Keys keys, int field) {
    long[] from = keys.word(word[field]);
    int by = shift[field];
    long mask = mask(field);
    int[] ids = new int[from.length];
    for (int row = 0; row < ids.length; row++) {
      ids[row] = (int) (from[row] >>> by & mask);
    }
    return ids;
  }

  /**
   * Repacks keys of another layout into this one.
   *
   * @param sourceFields for each field of this layout, the field of the other that it takes
   */
  public Keys project(KeyLayout source, Keys keys, int[] sourceFields) {
    long[][] packed = new long[words][keys.size()];
    for (int field = 0; field < fields(); field++) {
      long[] from = keys.word(source.word[sourceFields[field]]);
      long[] to = packed[word[field]];
      int down = source.shift[sourceFields[field]];
      int up = shift[field];
      long mask = mask(field);
      for (int row = 0; row < to.length; row++) {
        to[row] |= (from[row] >>> down & mask) << up;
      }
    }
    return new Keys(packed);
  }

  /**
   * The keys whose leading fields lie from one list of ids to another, with anything in the fields
   * after them. Empty lists give all keys.
   */
  public KeyRange range(int[] fromPrefix, int[] toPrefix) {
    return new KeyRange(key(fromPrefix, false), key(toPrefix, true));
  }

  public KeyRange everything() {
    return range(new int[0], new int[0]);
  }

  /** The keys that have the same leading fields as this one. */
  public KeyRange withPrefixOf(Key key, int fields) {
    int[] prefix = new int[fields];
    Arrays.setAll(prefix, field -> (int) (key.word(word[field]) >>> shift[field] & mask(field)));
    return range(prefix, prefix);
  }

  private Key key(int[] prefix, boolean highest) {
    long[] packed = new long[words];
    for (int field = 0; field < fields(); field++) {
      long id = field < prefix.length ? prefix[field] : highest ? mask(field) : 0;
      checkArgument(id >= 0 && id <= mask(field), "id %s in %s bits", id, bits[field]);
      packed[word[field]] |= id << shift[field];
    }
    return new Key(packed);
  }

  private long mask(int field) {
    return (1L << bits[field]) - 1;
  }
}
