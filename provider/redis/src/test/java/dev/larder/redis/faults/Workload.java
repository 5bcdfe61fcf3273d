package dev.larder.redis.faults;

import dev.larder.CacheFullException;
import dev.larder.CacheMetrics;
import dev.larder.CacheUnavailableException;
import dev.larder.EntryLock;
import dev.larder.LarderCache;
import dev.larder.LocalCacheSettings;
import dev.larder.MissedEventsListener;
import dev.larder.RedisSettings;
import dev.larder.redis.testing.Nodes;
import dev.larder.redis.testing.Threads;
import dev.larder.testing.EveryEventListener;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.cache.CacheException;
import javax.cache.configuration.MutableCacheEntryListenerConfiguration;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.EventType;

/**
 * What one JVM does to one cache, and what it counts.
 *
 * <p>Writes go to a few keys at a time, which all JVMs move through together. So they contend, and yet no later write
 * covers up a value that a fault has left stale.
 */
final class Workload implements EveryEventListener<Integer, Long>, MissedEventsListener<Integer, Long> {
    static final Duration TIMEOUT = Duration.ofSeconds(1);
    static final String LONGEST_CALL = "longest call, ms";
    static final String UNEXPECTED = "unexpected exceptions";
    static final String UNAVAILABLE = "calls that were unavailable";
    static final String EVENTS = "events heard";
    static final String FALLBACKS = "reads that fell back";
    static final String LOCAL_HITS = "local hits";

    private static final int THREADS = 2;
    private static final int KEYS_AT_A_TIME = 8;
    private static final int MILLIS_PER_KEY = 40;
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(10);

    private final LarderCache<Integer, Long> cache;
    private final Random seeds;
    private final Map<String, Long> counts = new ConcurrentHashMap<>();
    private final Map<String, Long> reportedMetrics = new HashMap<>();
    private final Map<Integer, Long> lastHeard = new ConcurrentHashMap<>();
    private final List<CompletableFuture<Void>> threads = new ArrayList<>();
    private volatile boolean missedEvents;
    private volatile boolean working;

    Workload(String name, String uri, Rows rows, long seed) {
        seeds = new Random(seed);
        RedisSettings settings = RedisSettings.of(uri)
                .withTimeout(TIMEOUT)
                .withLocalCache(new LocalCacheSettings(Rows.COUNT, Duration.ofDays(1), true, Duration.ofDays(1)));
        cache = new Nodes()
                .open(
                        name,
                        Nodes.<Integer, Long>eternal(settings)
                                .setStatisticsEnabled(true)
                                .setCacheLoaderFactory(() -> rows)
                                .setReadThrough(true)
                                .setCacheWriterFactory(() -> rows)
                                .setWriteThrough(true));
        cache.registerCacheEntryListener(new MutableCacheEntryListenerConfiguration<>(() -> this, null, false, true));
    }

    void start() {
        lastHeard.clear();
        missedEvents = false;
        working = true;
        for (int i = 0; i < THREADS; i++) {
            Random random = new Random(seeds.nextLong());
            threads.add(Threads.start(() -> work(random)));
        }
    }

    private void work(Random random) {
        while (working) {
            long start = System.nanoTime();
            boolean reads = random.nextBoolean();
            int key = keyWithin(reads ? 8 * KEYS_AT_A_TIME : KEYS_AT_A_TIME, random);
            try {
                if (reads) {
                    read(key, random);
                } else {
                    write(key, random.nextLong(1, Long.MAX_VALUE), random);
                }
            } catch (RuntimeException e) {
                noteFailure(e, reads);
            }
            count("calls");
            counts.merge(LONGEST_CALL, TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start), Math::max);
            LockSupport.parkNanos(PAUSE);
        }
    }

    private static int keyWithin(int newest, Random random) {
        return Math.floorMod(System.currentTimeMillis() / MILLIS_PER_KEY - random.nextInt(newest), Rows.COUNT);
    }

    private void read(int key, Random random) {
        switch (random.nextInt(10)) {
            case 0 -> cache.getAll(Set.of(key, (key + 1) % Rows.COUNT, (key + 2) % Rows.COUNT));
            case 1 -> cache.get(key, Duration.ofMillis(500));
            default -> cache.get(key);
        }
    }

    private void write(int key, long value, Random random) {
        switch (random.nextInt(8)) {
            case 0 -> cache.remove(key);
            case 1 -> cache.putAll(Map.of(key, value, (key + 1) % Rows.COUNT, value));
            case 2 -> cache.replace(key, value);
            case 3 ->
                cache.invoke(key, (entry, arguments) -> {
                    entry.setValue(entry.exists() ? entry.getValue() / 2 + 1 : value);
                    return null;
                });
            case 4 -> {
                try (EntryLock<Long> lock = cache.lock(key, TIMEOUT, Duration.ofMillis(50))) {
                    lock.putAndUnlock(value);
                    count("locks taken");
                }
            }
            default -> cache.put(key, value);
        }
    }

    /** A read has a source, so it has no reason to fail. */
    private void noteFailure(RuntimeException failure, boolean read) {
        if (read || !(failure instanceof CacheException)) {
            count(UNEXPECTED);
            failure.printStackTrace();
        } else if (failure instanceof CacheUnavailableException) {
            count(UNAVAILABLE);
        } else {
            count(failure instanceof CacheFullException ? "writes refused as full" : "locks and holds lost or not had");
        }
    }

    private void count(String name) {
        counts.merge(name, 1L, Long::sum);
    }

    /** Waits for the calls under way, and gives the counts since the last stop. */
    Map<String, Long> stop() {
        working = false;
        threads.forEach(CompletableFuture::join);
        threads.clear();
        CacheMetrics metrics = cache.metrics();
        Map.of("outages", metrics.outages(), FALLBACKS, metrics.fallbackLoads(), LOCAL_HITS, metrics.localHits())
                .forEach((name, total) ->
                        counts.put(name, total - Objects.requireNonNullElse(reportedMetrics.put(name, total), 0L)));
        Map<String, Long> report = new HashMap<>();
        List.copyOf(counts.keySet()).forEach(name -> report.put(name, counts.remove(name)));
        return report;
    }

    /** What the cache gives for every key, or null if any of it had to come from the source for want of a server. */
    Map<Integer, Long> values() {
        long fallbacks = cache.metrics().fallbackLoads();
        Map<Integer, Long> values = cache.getAll(Rows.KEYS);
        return cache.metrics().fallbackLoads() == fallbacks ? values : null;
    }

    /** The last value that the listener heard for each key since the start, unless it was told of a gap. */
    Map<Integer, Long> heard() {
        return missedEvents ? Map.of() : Map.copyOf(lastHeard);
    }

    @Override
    public void hear(Iterable<CacheEntryEvent<? extends Integer, ? extends Long>> events) {
        for (CacheEntryEvent<? extends Integer, ? extends Long> event : events) {
            count(EVENTS);
            lastHeard.compute(
                    event.getKey(),
                    (key, before) -> event.getEventType() == EventType.REMOVED ? null : event.getValue());
        }
    }

    @Override
    public void onMissedEvents() {
        missedEvents = true;
        count("gaps told to listeners");
    }
}
