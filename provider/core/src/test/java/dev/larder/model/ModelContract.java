package dev.larder.model;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.testing.TestCaches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random operations on one thread give just the results of the model. A subclass says what kind of cache is tried. */
public abstract class ModelContract {
    private static final int STEPS = 8000;
    private static final int STEPS_SHOWN = 40;
    private static final int HOLDERS = 3;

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

    /** Completes a configuration that has its ticker, expiry and bounds. */
    protected abstract Eviction configure(LarderConfiguration<Integer, Integer> configuration);

    /** The length of each scenario, which a slow kind of cache may shorten. */
    protected int steps() {
        return STEPS;
    }

    private record Step(String text, Function<Subject, Object> action) {}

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
        Steps steps = new Steps(new Random(seed), bound, unit);
        Expiry expiry = switch (kind) {
            case NEVER -> Expiry.never();
            case ABSOLUTE -> Expiry.absolute(steps.longestTime().dividedBy(2));
            case SLIDING -> Expiry.sliding(steps.longestTime().dividedBy(2));
        };
        LarderConfiguration<Integer, Integer> configuration = caches.configuration();
        configuration.setExpiry(expiry).setStatisticsEnabled(true).setStoreByValue(seed % 4 < 2);
        configuration.setMaxEntries(bound);
        if (seed % 2 == 1) {
            configuration.setMaxBytes(1 << 30);
        }
        Eviction eviction = configure(configuration);
        Subject cache = new RealCache(caches.create(configuration), caches.ticker());
        Subject model = switch (eviction) {
            case LEAST_RECENTLY_USED -> new Model(expiry, bound);
            case ANY_ONE -> new Model(expiry, bound, key -> !cache.containsKey((Integer) key));
            case NONE -> new Model(expiry, Integer.MAX_VALUE);
        };
        List<String> history = new ArrayList<>();

        for (int i = 0; i < steps(); i++) {
            Step step = steps.next();
            if (eviction == Eviction.ANY_ONE && step.text().startsWith("page")) {
                continue;
            }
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

    /** Times grow with the bound, so that at every size some entries expire and some are evicted. */
    private record Steps(Random random, int bound, Duration unit) {
        Duration longestTime() {
            return unit.multipliedBy(8L + 4L * bound);
        }

        Step next() {
            int key = key();
            int value = random.nextInt(3);
            int expected = random.nextInt(3);
            int holder = random.nextInt(HOLDERS);
            Duration time = unit.multipliedBy(1 + random.nextLong(longestTime().dividedBy(unit)));
            Duration timeout = random.nextBoolean() ? time : null;
            Duration maxStaleness = time.minus(unit);
            Duration pause = unit.multipliedBy(random.nextInt(4));
            Set<Integer> keys = new LinkedHashSet<>(List.of(key, key(), key()));
            Map<Integer, Integer> entries = Map.of(key, value);
            if (random.nextInt(40 * bound) == 0) {
                return run(Subject::clear, "clear");
            }
            return switch (random.nextInt(36)) {
                case 0 -> call(s -> s.getAll(keys), "getAll", keys);
                case 1 -> call(s -> s.containsKey(key), "containsKey", key);
                case 2 -> call(s -> s.putIfAbsent(key, value, timeout), "putIfAbsent", key, value, timeout);
                case 3 -> call(s -> s.getAndPut(key, value), "getAndPut", key, value);
                case 4 -> call(s -> s.replace(key, value), "replace", key, value);
                case 5 -> call(s -> s.replace(key, expected, value), "replace", key, expected, value);
                case 6 -> call(s -> s.getAndReplace(key, value), "getAndReplace", key, value);
                case 7 -> call(s -> s.remove(key, expected), "remove", key, expected);
                case 8 -> call(s -> s.invoke(key, value == 0), "invoke", key, value == 0);
                case 9 -> call(s -> s.resetTimeout(key, time), "resetTimeout", key, time);
                case 10 -> call(s -> s.replaceIfVersion(holder, value), "replaceIfVersion", holder, value);
                case 11 -> call(s -> s.getAndLock(holder, key, time), "getAndLock", holder, key, time);
                case 12 -> call(s -> s.lock(holder, key, time), "lock", holder, key, time);
                case 13 -> run(s -> s.putAndUnlock(holder, value, timeout), "putAndUnlock", holder, value, timeout);
                case 14 -> run(s -> s.unlock(holder, timeout), "unlock", holder, timeout);
                case 15 -> call(s -> s.get(key, maxStaleness, null), "get", key, maxStaleness);
                case 16, 17 -> call(s -> s.get(key, maxStaleness, value), "get", key, maxStaleness, value);
                case 18, 19 -> call(s -> s.page(key / 4, maxStaleness, value), "page", key / 4, maxStaleness, value);
                case 20, 21 -> call(s -> s.getEntry(holder, key), "getEntry", holder, key);
                case 22, 23 -> call(s -> s.get(key), "get", key);
                case 24, 25, 26 -> run(s -> s.advance(pause), "advance", pause);
                case 27 -> run(s -> s.putAll(entries), "putAll", entries);
                case 28 -> rare(key, value, holder, keys);
                default -> run(s -> s.put(key, value, timeout), "put", key, value, timeout);
            };
        }

        private Step rare(int key, int value, int holder, Set<Integer> keys) {
            return switch (random.nextInt(7)) {
                case 0 -> call(s -> s.remove(key), "remove", key);
                case 1 -> call(s -> s.getAndRemove(key), "getAndRemove", key);
                case 2 -> call(s -> s.removeIfVersion(holder), "removeIfVersion", holder);
                case 3 -> run(s -> s.removeAll(keys), "removeAll", keys);
                case 4 -> run(s -> s.putBypassing(key, value), "putBypassing", key);
                case 5 -> call(Subject::evictions, "evictions");
                default -> call(Subject::iterate, "iterate");
            };
        }

        private int key() {
            return random.nextInt(2 * bound + 2);
        }

        private static Step call(Function<Subject, ?> action, String name, Object... arguments) {
            return new Step(name + Arrays.toString(arguments), s -> Subject.outcome(() -> action.apply(s)));
        }

        private static Step run(Consumer<Subject> action, String name, Object... arguments) {
            return new Step(name + Arrays.toString(arguments), s -> Subject.outcomeOf(() -> action.accept(s)));
        }
    }
}
