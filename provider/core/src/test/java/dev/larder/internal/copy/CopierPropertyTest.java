package dev.larder.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.larder.internal.footprint.Sizes;
import dev.larder.internal.store.StoreException;
import java.io.IOException;
import java.util.Collections;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopierPropertyTest {
    private static final int GRAPHS = Integer.getInteger("graphs", 2000);

    /** From Java 26 on, no final field is written by reflection. */
    @ParameterizedTest
    @ValueSource(ints = {17, 26})
    void everyCopyEqualsARoundTripAndSharesNothingMutable(int javaVersion) throws Exception {
        var copier = new ValueCopier(getClass().getClassLoader(), javaVersion);
        int compared = 0;
        for (int seed = 0; seed < GRAPHS; seed++) {
            Object graph = RandomGraphs.graph(seed);
            Object roundTrip;
            try {
                roundTrip = RoundTrip.of(graph);
            } catch (IOException | RuntimeException streamCannot) {
                assertThatThrownBy(() -> RoundTrip.by(copier, graph), "seed %d", seed)
                        .isInstanceOf(StoreException.class);
                continue;
            }
            String expected = RoundTrip.describe(roundTrip);
            Object stored = copier.freeze(graph);
            Object first = copier.thaw(stored);
            Object second = copier.thaw(stored);

            assertThat(RoundTrip.describe(first)).as("seed %d", seed).isEqualTo(expected);
            assertThat(RoundTrip.describe(second)).as("seed %d", seed).isEqualTo(expected);
            assertThat(shareMutables(first, graph) || shareMutables(first, second))
                    .as("seed %d shares", seed)
                    .isFalse();
            assertThat(Sizes.estimate(stored)).isPositive();
            compared++;
        }
        assertThat(compared).isGreaterThan(GRAPHS * 9 / 10);
    }

    private static boolean shareMutables(Object one, Object other) {
        return !Collections.disjoint(RoundTrip.mutablesIn(one), RoundTrip.mutablesIn(other));
    }
}
