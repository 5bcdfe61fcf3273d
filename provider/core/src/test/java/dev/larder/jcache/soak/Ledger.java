package dev.larder.jcache.soak;

import static dev.larder.testing.Task.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.CacheFullException;
import dev.larder.EntryLock;
import dev.larder.EntryLockedException;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LarderEntry;
import dev.larder.LockLostException;
import dev.larder.testing.MapSource;
import dev.larder.testing.Race;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.random.RandomGenerator;
import javax.cache.CacheException;
import javax.cache.CacheManager;

/**
 * A read- and write-through cache with short lives, over a source that fails at random. The lowest keys are counters,
 * which may lose no increment and never go back; the others take every kind of write.
 */
final class Ledger implements Workload {
    private static final int COUNTERS = 8;
    private static final int KEYS = 256;
    private static final String OUTAGE = "planned outage";

    private final MapSource<Integer, Long> source = new MapSource<>();
    private final AtomicLongArray increments = new AtomicLongArray(COUNTERS);
    private final List<Replica> replicas = new ArrayList<>();
    private final long maxEntries;
    private final LarderCache<Integer, Long> cache;

    @SuppressWarnings("unchecked") // A class literal cannot carry type arguments.
    private Ledger(CacheManager manager, String name, long maxEntries, Expiry expiry, EvictionPolicy policy) {
        this.maxEntries = maxEntries;
        for (int key = 0; key < COUNTERS; key++) {
            source.with(key, 0L);
        }
        source.onLoad(key -> misbehave()).onChange(key -> misbehave());
        cache = manager.createCache(
                        name,
                        source.readAndWriteThrough(new LarderConfiguration<>())
                                .setExpiry(expiry)
                                .setMaxEntries(maxEntries)
                                .setEvictionPolicy(policy)
                                .setStatisticsEnabled(true))
                .unwrap(LarderCache.class);
    }

    /** Has room for every key, so that events tell its whole story, and both kinds of listener. */
    static Ledger replayed(CacheManager manager) {
        Ledger ledger =
                new Ledger(manager, "replayed", 2 * KEYS, Expiry.absolute(Duration.ofMillis(20)), EvictionPolicy.LRU);
        ledger.replicas.add(new Replica(ledger.cache, true));
        ledger.replicas.add(new Replica(ledger.cache, false));
        return ledger;
    }

    static Ledger bounded(CacheManager manager, EvictionPolicy policy) {
        return new Ledger(manager, "bounded-" + policy, KEYS / 4, Expiry.sliding(Duration.ofSeconds(1)), policy);
    }

    @Override
    public void step(RandomGenerator random) {
        try {
            if (random.nextBoolean()) {
                count(random.nextInt(COUNTERS), random);
            } else {
                change(random);
            }
        } catch (EntryLockedException | LockLostException | CacheFullException refused) {
            // A refused call changed nothing, which verify confirms.
        } catch (CacheException e) {
            assertThat(e).hasRootCauseMessage(OUTAGE);
        }
    }

    @Override
    public void verify() {
        source.forgetCalls();
        assertThat(cache.metrics().entries()).as("Entries").isLessThanOrEqualTo(maxEntries);
        assertThat(contents())
                .as("Cached values")
                .allSatisfy((key, value) -> assertThat(source.data()).containsEntry(key, value));
        for (int key = 0; key < COUNTERS; key++) {
            assertThat(source.data()).as("Counters").containsEntry(key, increments.get(key));
        }
        if (!replicas.isEmpty()) {
            eventually().untilAsserted(() -> replicas.forEach(replica -> replica.assertHolds(Map.of())));
            assertThat(cache.metrics().entries()).as("Entries after expiry").isZero();
            assertThat(cache.metrics().bytes()).as("Bytes after expiry").isZero();
        }
    }

    private void count(int key, RandomGenerator random) {
        long confirmed = increments.get(key);
        long seen = random.nextBoolean() ? cache.get(key) : cache.get(key, shortTime(random));
        assertThat(seen).as("A counter's value").isGreaterThanOrEqualTo(confirmed);
        boolean counted = switch (random.nextInt(5)) {
            case 0 -> cache.replace(key, seen, seen + 1);
            case 1 -> {
                LarderEntry<Integer, Long> entry = cache.getEntry(key);
                yield entry != null && cache.replaceIfVersion(key, entry.version(), entry.getValue() + 1);
            }
            case 2 -> countUnder(cache.getAndLock(key, shortTime(random)), random);
            case 3 -> countUnder(cache.lock(key, shortTime(random), Duration.ofNanos(200_000)), random);
            default ->
                cache.invoke(key, (entry, arguments) -> {
                    entry.setValue(entry.getValue() + 1);
                    return true;
                });
        };
        if (counted) {
            increments.incrementAndGet(key);
        }
    }

    /** Abandons one lock in twenty to its lease. */
    private static boolean countUnder(EntryLock<Long> lock, RandomGenerator random) {
        if (lock == null || random.nextInt(20) == 0) {
            return false;
        }
        try (lock) {
            if (lock.value() != null) {
                lock.putAndUnlock(lock.value() + 1, shortTime(random));
            }
            return lock.value() != null;
        }
    }

    private void change(RandomGenerator random) {
        int key = random.nextInt(COUNTERS, KEYS);
        long value = random.nextLong();
        Map<Integer, Long> entries = new HashMap<>();
        random.ints(4, COUNTERS, KEYS).forEach(each -> entries.put(each, value));
        switch (random.nextInt(10)) {
            case 0 -> cache.put(key, value);
            case 1 -> cache.put(key, value, shortTime(random));
            case 2 -> cache.putIfAbsent(key, value, shortTime(random));
            case 3 -> cache.putAll(entries);
            case 4 -> cache.getAndRemove(key);
            case 5 -> cache.removeAll(entries.keySet());
            case 6 -> cache.getAll(entries.keySet());
            case 7 -> cache.resetTimeout(key, shortTime(random));
            case 8 -> cache.get(key, shortTime(random));
            default -> source.forgetCalls();
        }
    }

    private Map<Integer, Long> contents() {
        Map<Integer, Long> contents = new HashMap<>();
        cache.forEach(entry -> assertThat(contents.put(entry.getKey(), entry.getValue()))
                .as("A key that the iterator repeats")
                .isNull());
        return contents;
    }

    private static Duration shortTime(RandomGenerator random) {
        return Duration.ofNanos(random.nextLong(10_000, 5_000_000));
    }

    private static void misbehave() {
        int percent = ThreadLocalRandom.current().nextInt(100);
        if (percent < 5) {
            throw new UnsupportedOperationException(OUTAGE);
        } else if (percent < 7) {
            Race.giveWay();
        }
    }
}
