package io.cubeline.examples;

import io.cubeline.core.time.DayRange;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** The video example's data. {@link Random} and {@link StrictMath} give the same on every JVM. */
final class VideoEvents {
  static final DayRange DAYS = new DayRange(LocalDate.of(2024, 3, 1), LocalDate.of(2024, 3, 7));

  private static final long SEED = 20_240_301;
  private static final int EVENTS_PER_WEEKDAY = 12_000;
  private static final int USERS = 20_000;
  private static final int VIDEOS = 500;

  /** The last videos are too new to be in the lookup. */
  private static final int LISTED_VIDEOS = 495;

  // In each list the first are the commonest.
  private static final List<String> ACTIONS = List.of("play", "click", "like", "share", "comment");
  private static final List<String> PAGES = List.of("home", "feed", "search", "channel", "history");
  private static final List<String> PLATFORMS = List.of("android", "ios", "web", "tv");
  private static final List<String> GENRES =
      List.of("music", "comedy", "sport", "news", "gaming", "cooking", "science", "travel");
  private static final List<String> PLACES =
      List.of(
          "India,Mumbai",
          "Brazil,São Paulo",
          "China,Shanghai",
          "United States,New York",
          "India,Delhi",
          "China,Beijing",
          "Nigeria,Lagos",
          "United States,Chicago",
          "Brazil,Recife",
          "Germany,Berlin",
          "Nigeria,Abuja",
          "Germany,Köln");

  private final Random random = new Random(SEED);
  private final int[] genres = new int[VIDEOS];

  /** By user: the place and the platform, as they are written in a row. */
  private final String[] habits = new String[USERS];

  private VideoEvents() {
    for (int video = 0; video < VIDEOS; video++) {
      genres[video] = skewed(GENRES.size());
    }
    for (int user = 0; user < USERS; user++) {
      habits[user] = pick(PLATFORMS) + "," + pick(PLACES);
    }
  }

  /** Each file's text, by its path in the project. */
  static Map<String, String> files() {
    VideoEvents events = new VideoEvents();
    Map<String, String> files = new TreeMap<>();
    files.put("data/videos.csv", events.videos());
    for (LocalDate day : DAYS.days().toList()) {
      files.put("data/events/" + day + ".csv", events.of(day));
    }
    return files;
  }

  private String videos() {
    StringBuilder csv = new StringBuilder("id,title,genre\n");
    for (int video = 0; video < LISTED_VIDEOS; video++) {
      String genre = GENRES.get(genres[video]);
      csv.append(video + 1).append(",Best of ").append(genre).append(" #").append(video + 1);
      csv.append(',').append(genre).append('\n');
    }
    return csv.toString();
  }

  private String of(LocalDate day) {
    boolean weekend = day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) >= 0;
    int events = EVENTS_PER_WEEKDAY * (weekend ? 3 : 2) / 2 + random.nextInt(1000);
    StringBuilder csv =
        new StringBuilder("dt,action,page,platform,country,city,user_id,video_id,duration_ms\n");
    for (int i = 0; i < events; i++) {
      int user = skewed(USERS);
      int video = skewed(VIDEOS);
      String action = pick(ACTIONS);
      boolean signedOut = random.nextInt(20) == 0;
      csv.append(day).append(',').append(action).append(',').append(pick(PAGES)).append(',');
      csv.append(habits[user]).append(',').append(signedOut ? "" : "u" + user).append(',');
      csv.append(video + 1).append(',');
      if (action.equals("play")) {
        double typicalMillis = 15_000 + 6_000 * genres[video];
        csv.append(Math.round(typicalMillis * StrictMath.exp(random.nextGaussian())));
      }
      csv.append('\n');
    }
    return csv.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(skewed(choices.size()));
  }

  /** From 0 up to the bound, and mostly low. */
  private int skewed(int bound) {
    double uniform = random.nextDouble();
    return (int) (bound * uniform * uniform);
  }
}
