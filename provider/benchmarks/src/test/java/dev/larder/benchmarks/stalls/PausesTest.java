package dev.larder.benchmarks.stalls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.benchmarks.stalls.Pauses.Span;
import java.util.List;
import org.junit.jupiter.api.Test;

class PausesTest {
    @Test
    void onlyThePartOfAPauseThatFallsInAnOperationIsTakenOffItEvenIfLoggedLate() {
        Pauses pauses = Pauses.parse(
                List.of(
                        "[1800ns] Safepoint \"G1CollectForAllocation\", Time since last: 7 ns, At safepoint: 290 ns, Total: 300 ns",
                        "[2100ns] Safepoint \"Cleanup\", Time since last: 400 ns, At safepoint: 190 ns, Total: 200 ns",
                        "[9000ns] Safepoint \"G1PauseRemark\", Time since last: 5900 ns, At safepoint: 990 ns, Total: 1000 ns"));
        Span operation = new Span(1_000, 2_000);

        assertThat(pauses.nanosOutside(operation)).isEqualTo(600);
        assertThat(pauses.longestWithin(operation)).isEqualTo(300);
    }
}
