package dev.larder.benchmarks.caches;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AccessTest {
    private static final int KEYS = 1_000;

    @Test
    void zipfAsksForAKeyInInverseProportionToItsRank() {
        int[] ids = Access.ZIPF.ids(KEYS);
        double[] counts = new double[KEYS];
        Arrays.stream(ids).forEach(id -> counts[id]++);
        Arrays.sort(counts);
        double harmonic =
                IntStream.rangeClosed(1, KEYS).mapToDouble(rank -> 1.0 / rank).sum();

        for (int rank : new int[] {1, 2, 10, 200}) {
            assertThat(counts[KEYS - rank]).isCloseTo(ids.length / harmonic / rank, withinPercentage(3));
        }
    }

    @ParameterizedTest
    @EnumSource
    void everyOrderReachesEveryKey(Access access) {
        assertThat(Arrays.stream(access.ids(KEYS)).distinct().sorted().toArray())
                .isEqualTo(IntStream.range(0, KEYS).toArray());
    }

    @ParameterizedTest
    @EnumSource
    void keysOfOneIdAreEqualButNotTheSameObject(Keys keys) {
        Object key = keys.make(7);
        Object copy = keys.make(7);

        assertThat(copy).isEqualTo(key).hasSameHashCodeAs(key).isNotSameAs(key).isNotEqualTo(keys.make(8));
    }
}
