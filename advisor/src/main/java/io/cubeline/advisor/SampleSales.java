package io.cubeline.advisor;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;

/** The made-up table of a new project: a week of orders, the same each time. */
final class SampleSales {
  private static final List<String> REGIONS = List.of("north", "south", "east", "west");
  private static final List<String> CHANNELS = List.of("shop", "web", "phone");
  private static final List<String> PRODUCTS = List.of("tea", "coffee", "cocoa", "mug", "kettle");
  private static final List<Long> CENTS = List.of(349L, 799L, 525L, 1250L, 3990L);

  private SampleSales() {}

  static String csv() {
    Random random = new Random(1);
    StringBuilder csv =
        new StringBuilder("dt,region,channel,product,customer_id,quantity,amount\n");
    for (int order = 0; order < 700; order++) {
      int product = random.nextInt(PRODUCTS.size());
      int quantity = 1 + random.nextInt(4);
      csv.append(
          String.join(
              ",",
              LocalDate.of(2024, 3, 1 + order / 100).toString(),
              REGIONS.get(random.nextInt(REGIONS.size())),
              CHANNELS.get(random.nextInt(CHANNELS.size())),
              PRODUCTS.get(product),
              "c" + random.nextInt(400),
              Integer.toString(quantity),
              BigDecimal.valueOf(quantity * CENTS.get(product), 2).toPlainString()));
      csv.append('\n');
    }
    return csv.toString();
  }
}
