package dev.larder.model;

import static dev.larder.testing.Task.eventually;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.internal.concurrent.Background;
import dev.larder.testing.Race;
import dev.larder.testing.TestCaches;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import javax.cache.integration.CacheLoader;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes, loads, refreshes, expiry, eviction, clear and at last close race on a few keys. Every value is its own object. */
class RemovalRaceTest {
    private static final int THREADS = 4;
    private static final int KEYS = 6;
    private static final int ROUNDS = 20;
    private static final int STEPS_BEFORE_CLOSE = 400;
    private static final Duration TTL = ofMillis(10);

    @RegisterExtension
    final TestCaches caches = new TestCaches();

    private final Queue<Value> values = new ConcurrentLinkedQueue<>();
    private final AtomicLong removals = new AtomicLong();

    private enum Fate {
        /** The cache took it, or got it from a source. */
        OWNED,
        REFUSED,
        /** The call that offered it failed, because the cache closed. */
        UNKNOWN
    }

    private final class Value {
        final int key;
        final String origin;
        final AtomicInteger timesHeard = new AtomicInteger();
        final AtomicLong expiredBy = new AtomicLong(Long.MAX_VALUE);
        volatile long heardAs;
        volatile Fate fate;

        /** A value of the same key that is known to have been stored before this one. */
        volatile Value earlier;

        Value(int key, String origin, Fate fate) {
            this.key = key;
            this.origin = origin;
            this.fate = fate;
            values.add(this);
        }

        /** It has been stored by now if it ever will be. */
        void seen() {
            expiredBy.accumulateAndGet(caches.ticker().nanos() + TTL.toNanos(), Math::min);
        }

        @Override
        public String toString() {
            return "key " + key + " from " + origin + ", " + fate + ", heard " + timesHeard + " times";
        }
    }

    private final class Loader implements CacheLoader<Integer, Value> {
        @Override
        public Value load(Integer key) {
            Race.giveWay();
            return new Value(key, "a source", Fate.OWNED);
        }

        @Override
        public Map<Integer, Value> loadAll(Iterable<? extends Integer> keys) {
            return StreamSupport.stream(keys.spliterator(), false).collect(Collectors.toMap(key -> key, this::load));
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachValueIsHeardOnceAndInOrderAndNoneIsReadAfterItsDeadline(EvictionPolicy policy) {
        for (int round = 0; round < ROUNDS; round++) {
            values.clear();
            LarderCache<Integer, Value> cache = caches.create(configuration(policy));
            int seed = round * THREADS;

            Race.run(THREADS, thread -> new Caller(cache, new Random(seed + thread)).runUntilClosed());

            // A refresh may still be running, and its value is reported when it ends.
            eventually()
                    .untilAsserted(() -> assertThat(values.stream()
                                    .filter(value -> value.fate == Fate.OWNED && value.timesHeard.get() == 0))
                            .isEmpty());
            assertThat(values.stream().filter(value -> value.timesHeard.get() > (value.fate == Fate.REFUSED ? 0 : 1)))
                    .as("heard too often")
                    .isEmpty();
            assertThat(values.stream().filter(value -> value.earlier != null && value.earlier.heardAs > value.heardAs))
                    .as("heard before an earlier value")
                    .isEmpty();
        }
    }

    private LarderConfiguration<Integer, Value> configuration(EvictionPolicy policy) {
        return caches.<Integer, Value>configuration()
                .setStoreByValue(false)
                .setEvictionPolicy(policy)
                .setMaxEntries(KEYS / 2 + 1)
                .setExpiry(Expiry.absolute(TTL))
                .setRefreshAfter(TTL.dividedBy(2))
                .setLoadTimeout(ofDays(1))
                .setCacheLoaderFactory(Loader::new)
                .setReadThrough(true)
                .setRemovalListener((key, value, cause) -> {
                    value.heardAs = removals.incrementAndGet();
                    value.timesHeard.addAndGet(key == value.key ? 1 : 2);
                });
    }

    private final class Caller {
        private final LarderCache<Integer, Value> cache;
        private final Random random;
        private final Loader source = new Loader();
        private final Value[] lastStored = new Value[KEYS];

        Caller(LarderCache<Integer, Value> cache, Random random) {
            this.cache = cache;
            this.random = random;
        }

        void runUntilClosed() {
            try {
                for (int step = 0; step < STEPS_BEFORE_CLOSE; step++) {
                    step(random.nextInt(KEYS));
                }
                cache.close();
            } catch (IllegalStateException | CompletionException failure) {
                if (!cache.isClosed()) {
                    throw failure;
                }
            }
        }

        private void step(int key) {
            switch (random.nextInt(17)) {
                case 0, 1 ->
                    write(key, "put", value -> {
                        cache.put(key, value);
                        return true;
                    });
                case 2 -> write(key, "putIfAbsent", value -> cache.putIfAbsent(key, value));
                case 3 -> write(key, "replace", value -> cache.replace(key, value));
                case 4 ->
                    write(key, "putAll", value -> {
                        cache.putAll(Map.of(key, value));
                        return true;
                    });
                case 5 ->
                    write(
                            key,
                            "async put",
                            value -> cache.async()
                                    .put(key, value)
                                    .thenApply(done -> true)
                                    .join());
                case 6 ->
                    write(key, "getAndPut", value -> {
                        read(key, same -> cache.getAndPut(key, value));
                        return true;
                    });
                case 7 -> read(key, cache::getAndRemove);
                case 8, 9 -> read(key, cache::get);
                case 10 -> read(key, same -> cache.get(key, source::load));
                case 11 ->
                    read(
                            key,
                            same -> cache.getAll(Set.of(key, (key + 1) % KEYS)).get(key));
                case 12 ->
                    read(key, same -> cache.async().get(key, this::loadLater).join());
                case 13 -> read(key, same -> cache.invoke(key, (entry, none) -> entry.getValue()));
                case 14 -> {
                    if (key == 0) {
                        cache.clear();
                    }
                }
                default -> caches.ticker().advance(ofMillis(1));
            }
        }

        private CompletableFuture<Value> loadLater(int key) {
            return CompletableFuture.supplyAsync(() -> source.load(key), Background::execute);
        }

        private void write(int key, String call, Function<Value, Boolean> store) {
            Value value = new Value(key, call, Fate.UNKNOWN);
            value.fate = store.apply(value) ? Fate.OWNED : Fate.REFUSED;
            if (value.fate == Fate.OWNED) {
                value.seen();
                value.earlier = lastStored[key];
                lastStored[key] = value;
            }
        }

        private void read(int key, Function<Integer, Value> call) {
            long start = caches.ticker().nanos();
            Value value = call.apply(key);
            if (value != null) {
                assertThat(value.key).isEqualTo(key);
                assertThat(value.expiredBy.get())
                        .as("the deadline of %s", value)
                        .isGreaterThan(start);
                value.seen();
            }
        }
    }
}
