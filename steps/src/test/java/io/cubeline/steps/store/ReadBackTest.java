package io.cubeline.steps.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cubeline.core.error.CubelineException;
import io.cubeline.core.error.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReadBackTest {
  private static final List<Duration> TWO_PAUSES = List.of(Duration.ZERO, Duration.ZERO);

  @Test
  void aShortOutageIsWaitedOut() throws Exception {
    assertThat(ReadBack.patiently(failing(2, ErrorCode.UNAVAILABLE), TWO_PAUSES)).isEqualTo(3);
  }

  @Test
  void aLongOutageOrAnotherFailureIsPassedOn() {
    assertThatThrownBy(() -> ReadBack.patiently(failing(3, ErrorCode.UNAVAILABLE), TWO_PAUSES))
        .hasMessage("read 3");
    assertThatThrownBy(() -> ReadBack.patiently(failing(1, ErrorCode.DAMAGED_FILE), TWO_PAUSES))
        .hasMessage("read 1");
  }

  private static Callable<Integer> failing(int times, ErrorCode code) {
    AtomicInteger reads = new AtomicInteger();
    return () -> {
      if (reads.incrementAndGet() <= times) {
        throw new CubelineException(code, "read " + reads);
      }
      return reads.get();
    };
  }
}
