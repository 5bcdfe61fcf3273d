package dev.larder.model;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random operations on one thread give just the results of the model. A subclass says what kind of cache is tried. */
public abstract class ModelContract {
    private static final int STEPS = 8000;
    private static final int STEPS_SHOWN = 40;

    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    /** What the model may expect of a cache that reaches {@code max-entries}. */
    public enum Eviction {
        LEAST_RECENTLY_USED,

        /** Exactly one entry that is not locked, of the cache's choice. Pages are left out, since their loss is hidden. */
        ANY_ONE,

        /** The bound is only for the heap, and the cache keeps everything. */
        NONE
    }

    private enum Feature {
        NONE,
        REFRESH,
        TIMEOUTS
    }

    /** Completes a configuration that has its ticker, expiry and bounds. */
    protected abstract Eviction configure(LarderConfiguration<Integer, Integer> configuration);

    /** The length of each scenario, which a slow kind of cache may shorten. */
    protected int steps() {
        return STEPS;
    }

    static Stream<Arguments> scenarios() {
        List<Arguments> scenarios = new ArrayList<>();
        for (Expiry.Kind kind : Expiry.Kind.values()) {
            for (int bound : new int[] {1, 2, 5, 16, 150}) {
                for (Duration unit : List.of(ofMillis(1), ofSeconds(1), ofHours(1))) {
                    scenarios.add(Arguments.of(kind, bound, unit, scenarios.size()));
                }
            }
        }
        return scenarios.stream();
    }

    @ParameterizedTest(name = "{0}, {1} entries, time in units of {2}, seed {3}")
    @MethodSource("scenarios")
    void cacheAgreesWithTheModel(Expiry.Kind kind, int bound, Duration unit, int seed) {
        Random random = new Random(seed);
        Duration longest = Steps.longestTime(bound, unit);
        Duration ttl = longest.dividedBy(2);
        // Each unit of time meets each feature, because the scenarios come in threes.
        Feature feature = Feature.values()[(seed + seed / 3) % 3];
        Expiry expiry = switch (kind) {
            case NEVER -> Expiry.never();
            case ABSOLUTE -> Expiry.absolute(ttl);
            case SLIDING ->
                feature == Feature.TIMEOUTS ? Expiry.sliding(ttl).atMost(ttl.plus(unit)) : Expiry.sliding(ttl);
        };
        LarderConfiguration<Integer, Integer> configuration = caches.configuration();
        configuration.setExpiry(expiry).setStatisticsEnabled(true).setStoreByValue(seed % 4 < 2);
        configuration.setMaxEntries(bound);
        if (seed % 2 == 1) {
            configuration.setMaxBytes(1 << 30);
        }
        if (feature == Feature.REFRESH) {
            configuration.setRefreshAfter(ttl.dividedBy(2));
        } else if (feature == Feature.TIMEOUTS) {
            configuration.setEntryTimeout((key, value) -> value == 2 ? ttl.dividedBy(2) : null);
        }
        Eviction eviction = configure(configuration);
        RemovalLog removals = new RemovalLog();
        // The model knows a value that is put again by its identity, which only the heap keeps.
        boolean hearsRemovals = seed % 5 < 2 && eviction != Eviction.NONE;
        if (hearsRemovals) {
            configuration.setRemovalListener(removals);
        }
        Subject cache = new RealCache(caches.create(configuration), caches.ticker(), removals);
        Model model = new Model(
                configuration,
                expiry,
                eviction == Eviction.NONE ? Integer.MAX_VALUE : bound,
                key -> eviction != Eviction.ANY_ONE || !cache.containsKey((Integer) key));
        Steps steps = new Steps(random, bound, unit, model, eviction, feature == Feature.REFRESH, hearsRemovals);
        List<String> history = new ArrayList<>();

        for (int i = 0; i < steps(); i++) {
            Steps.Step step = steps.next();
            Object actual = step.action().apply(cache);
            Object expected = step.action().apply(model);
            history.add(step.text() + " = " + expected);
            if (!Objects.equals(actual, expected)) {
                List<String> last = history.subList(Math.max(0, history.size() - STEPS_SHOWN), history.size());
                assertThat(actual)
                        .as("the last result of%n%s", String.join("\n", last))
                        .isEqualTo(expected);
            }
        }

        assertThat(cache.iterate()).isEqualTo(model.iterate());
        assertThat(cache.evictions()).isEqualTo(model.evictions());
        assertThat(model.evictions() > 0).isEqualTo(eviction != Eviction.NONE);
    }
}
