package dev.larder.internal.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.larder.EvictionPolicy;
import dev.larder.SizingAdvice;
import dev.larder.SizingAdvice.Verdict;
import dev.larder.testing.FakeTicker;
import dev.larder.testing.Gate;
import dev.larder.testing.Race;
import dev.larder.testing.Task;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReuseSamplerTest {
    private static final double TWO_POINTS = 0.02;

    private final FakeTicker clock = new FakeTicker();
    private final AtomicLong capacity = new AtomicLong(1000);
    private final ReuseSampler sampler = new ReuseSampler(capacity::get, EvictionPolicy.LRU, clock::nanos);
    private final SplittableRandom random = new SplittableRandom(7);
    private long hits;
    private long misses;

    @ParameterizedTest
    @CsvSource({"200, false", "200, true", "3000, false", "3000, true", "20000, false", "20000, true"})
    void predictionsAreWithinTwoPointsOfAReplay(int entries, boolean stringKeys) {
        capacity.set(entries);
        IntUnaryOperator hash = key -> stringKeys ? ("key-" + key).hashCode() : key << 9;
        int[] ranks = zipf(100_000, 300_000);
        // The popular keys drift, and every fifth read belongs to a loop.
        int[] trace = IntStream.range(0, ranks.length)
                .map(i -> hash.applyAsInt(i % 5 == 0 ? -1 - i % 7500 : ranks[i] + i / 5000))
                .toArray();

        read(trace, 1, replay(trace, entries));

        assertAgreesWithReplay(trace, 1);
    }

    @ParameterizedTest
    @ValueSource(ints = {300, 6000})
    void predictionsStayAccurateOnceSamplingComesInBursts(int entries) {
        capacity.set(entries);
        int[] trace = zipf(50_000, 500_000);

        read(trace, 60, replay(trace, 60, entries));

        assertAgreesWithReplay(trace, 60);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void oneVeryHotKeyDoesNotSkewThePredictionWhetherOrNotItIsSampled(boolean sampled) {
        capacity.set(20_000);
        int hot = IntStream.iterate(-1, key -> key - 1)
                .filter(key -> KeySample.scramble(key) >>> 24 == (sampled ? 0 : 255))
                .findFirst()
                .orElseThrow();
        int[] trace = IntStream.range(0, 600_000)
                .map(i -> i % 2 == 0 ? hot : random.nextInt(100_000))
                .toArray();

        read(trace, 1, replay(trace, 20_000));

        assertAgreesWithReplay(trace, 1);
    }

    @ParameterizedTest
    @CsvSource({
        "3000, TOO_SMALL",
        "60000, TOO_SMALL",
        "950, ABOUT_RIGHT",
        "400, TOO_LARGE",
        "2000000000, READS_RARELY_REPEAT"
    })
    void verdictFollowsFromHowManyKeysAreInUse(int keys, Verdict verdict) {
        int[] trace = uniform(keys, 200_000);

        read(trace, 1, replay(trace, 1000));

        assertThat(advice().verdict()).isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"1000, ABOUT_RIGHT", "1001, TOO_SMALL"})
    void loopAtTheEdgeOfTheCapacityIsJudgedByItsRealHits(int keys, Verdict verdict) {
        int[] trace = IntStream.range(0, 200_000).map(i -> i % keys).toArray();

        read(trace, 1, replay(trace, 1000));

        assertAgreesWithReplay(trace, 1);
        assertThat(advice().verdict()).isEqualTo(verdict);
    }

    @Test
    void missesThatNoCapacityPreventsAreNotBlamedOnIt() {
        read(uniform(300, 100_000), 1, 0.6);

        assertThat(advice().hitRateAt(4).orElseThrow()).isCloseTo(0.6, within(0.001));
        assertThat(advice().verdict()).isEqualTo(Verdict.TOO_LARGE);
    }

    @Test
    void cacheFilledByWritesIsNotCalledTooLargeForLackOfRepeats() {
        capacity.set(10_000);

        read(IntStream.range(0, 10_000).toArray(), 1, 1);

        assertThat(advice().hitRateAt(1).orElseThrow()).isCloseTo(1, within(TWO_POINTS));
        assertThat(advice().verdict()).isEqualTo(Verdict.ABOUT_RIGHT);
    }

    @Test
    void adviceFollowsABusyWorkloadThatChanges() {
        read(uniform(300, 1_000_000), 2, 1);
        assertThat(advice().verdict()).isEqualTo(Verdict.TOO_LARGE);

        read(uniform(4000, 1_000_000), 30, 0.25);

        assertThat(advice().hitRateAt(2).orElseThrow()).isCloseTo(0.5, within(TWO_POINTS));
        assertThat(advice().verdict()).isEqualTo(Verdict.TOO_SMALL);
    }

    @Test
    void adviceFollowsAQuietWorkloadThatChangesWithinHours() {
        read(uniform(4000, 200_000), 1, 0.25);

        for (int minute = 0; minute < 10 * 60; minute++) {
            clock.advance(Duration.ofMinutes(1));
            read(uniform(300, 300), 1, 1);
        }

        assertThat(advice().hitRateAt(0.5).orElseThrow()).isGreaterThan(0.97);
    }

    @ParameterizedTest
    @CsvSource({"1000000, 500", "0, 500", "100, 10000"})
    void adviceFollowsACapacityThatChanges(int before, int after) {
        capacity.set(before);
        int[] trace = zipf(200_000, 500_000);
        int[] start = Arrays.copyOf(trace, 60_000);
        read(start, 1, replay(start, before > 0 ? before : after));

        capacity.set(after);
        read(trace, 3, replay(trace, 3, after));

        assertAgreesWithReplay(trace, 3);
    }

    @Test
    void readsFromManyThreadsGiveTheSamePrediction() {
        int[] trace = uniform(4000, 800_000);

        Race.run(4, thread -> {
            for (int i = thread; i < trace.length; i += 4) {
                sampler.read(trace[i]);
            }
        });

        assertThat(sampler.advice(200_000, 600_000).hitRateAt(2).orElseThrow()).isCloseTo(0.5, within(0.05));
    }

    @Test
    void readerNeverWaitsForAnother() {
        Gate gate = new Gate();
        ReuseSampler held = new ReuseSampler(
                () -> {
                    gate.pass();
                    return 1000;
                },
                EvictionPolicy.LRU);
        Task<Void> first = Task.run(() -> IntStream.range(0, 5000).forEach(held::read));
        gate.awaitArrival();

        Task.run(() -> IntStream.range(0, 5000).forEach(held::read)).join();

        assertThat(first.isDone()).isFalse();
        gate.open();
        first.join();
    }

    @Test
    void fewReadsOrAnUnknownCapacityAreNotEnoughData() {
        assertNotEnoughData();
        read(uniform(10, 500), 1, 1);
        assertNotEnoughData();

        read(uniform(10, 5000), 1, 1);
        assertThat(advice().hitRateAt(1)).isPresent();

        capacity.set(0);
        assertNotEnoughData();
    }

    @Test
    void clearForgetsEveryReadButLeavesEarlierAdviceAlone() {
        read(uniform(4000, 50_000), 1, 0.25);
        SizingAdvice earlier = advice();
        String earlierText = earlier.toString();

        sampler.clear();
        assertNotEnoughData();
        hits = 0;
        misses = 0;
        read(uniform(10, 50_000), 1, 1);

        assertThat(advice().verdict()).isEqualTo(Verdict.TOO_LARGE);
        assertThat(earlier).hasToString(earlierText);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.24, 4.01, -1, Double.NaN})
    void multipleOutOfRangeIsRefused(double times) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> advice().hitRateAt(times))
                .withMessageContaining("timesCapacity");
    }

    private void assertNotEnoughData() {
        assertThat(advice().verdict()).isEqualTo(Verdict.NOT_ENOUGH_DATA);
        assertThat(advice().hitRateAt(1)).isEmpty();
    }

    private void assertAgreesWithReplay(int[] trace, int passes) {
        for (double times : new double[] {0.25, 0.5, 2, 4}) {
            assertThat(advice().hitRateAt(times).orElseThrow())
                    .as("at %s times the capacity", times)
                    .isCloseTo(replay(trace, passes, (int) (capacity.get() * times)), within(TWO_POINTS));
        }
    }

    private SizingAdvice advice() {
        return sampler.advice(hits, misses);
    }

    private void read(int[] trace, int passes, double realHitRate) {
        for (int pass = 0; pass < passes; pass++) {
            for (int key : trace) {
                sampler.read(key);
            }
        }
        long reads = (long) trace.length * passes;
        hits += Math.round(reads * realHitRate);
        misses += reads - Math.round(reads * realHitRate);
    }

    private static double replay(int[] trace, int entries) {
        return replay(trace, 1, entries);
    }

    /** Every pass after the first starts from the same contents, so two are enough to know them all. */
    private static double replay(int[] trace, int passes, int entries) {
        Map<Integer, Boolean> cache = new LinkedHashMap<>(16, 0.75f, true);
        long hits = 0;
        for (int weight : passes == 1 ? new int[] {1} : new int[] {1, passes - 1}) {
            for (int key : trace) {
                if (cache.put(key, true) != null) {
                    hits += weight;
                } else if (cache.size() > entries) {
                    cache.remove(cache.keySet().iterator().next());
                }
            }
        }
        return (double) hits / trace.length / passes;
    }

    private int[] uniform(int keys, int length) {
        return random.ints(length, 0, keys).toArray();
    }

    /** Rank r comes up about in proportion to 1 / r. */
    private int[] zipf(int keys, int length) {
        return random.doubles(length).mapToInt(x -> (int) Math.pow(keys, x)).toArray();
    }
}
