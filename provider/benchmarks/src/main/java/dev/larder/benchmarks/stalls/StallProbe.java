package dev.larder.benchmarks.stalls;

import com.sun.management.ThreadMXBean;
import dev.larder.Expiry;
import dev.larder.benchmarks.caches.AfterWrite;
import dev.larder.benchmarks.caches.CacheSpec;
import dev.larder.benchmarks.caches.Claims;
import dev.larder.benchmarks.caches.Provider;
import dev.larder.benchmarks.harness.Measurement;
import dev.larder.benchmarks.harness.Probe;
import dev.larder.benchmarks.stalls.Pauses.Span;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import javax.cache.Cache;
import javax.cache.CacheManager;
import javax.cache.expiry.Duration;
import org.HdrHistogram.Histogram;

/** Times every operation of one thread, back to back, which leaves a second core to the provider and the collector. */
final class StallProbe implements Probe {
    static final String LOG = "benchmarks.safepoints";

    private static final Integer VALUE = 1_000;
    private static final long NOTABLE_NANOS = 200_000;
    private static final int WARM_UP_ENTRIES = 20_000;

    /** When entries that are written now expire, or zero while they are to last. */
    private volatile long deadline;

    private long now;

    @Override
    public Map<String, Double> measure(List<String> arguments) throws IOException, InterruptedException {
        Provider provider = Provider.valueOf(arguments.get(0));
        Stall.Cause cause = Stall.Cause.valueOf(arguments.get(1));
        int entries = Integer.parseInt(arguments.get(2));
        CacheManager manager = provider.newManager();
        // Loading classes stalls a first call too, but has nothing to do with size.
        try (Cache<Long, Integer> small = provider.createCache(manager, "warm-up", spec(cause, WARM_UP_ENTRIES))) {
            watch(count -> count < 20 * WARM_UP_ENTRIES, readOrInsert(small, 0));
        }
        Cache<Long, Integer> cache = provider.createCache(manager, "large", spec(cause, entries));
        Stall growth = watch(count -> count < entries, key -> cache.put(key, VALUE));
        Stall stall = switch (cause) {
            case GROWTH -> growth;
            case READING -> watch(count -> count < 2L * entries + 2, readAllAndInsert(cache, entries));
            case EVICTION, ADAPTIVE_EVICTION -> watch(count -> count < 2L * entries, readOrInsert(cache, entries));
            case EXPIRY ->
                expire(cache, entries, (long) (entries / growth.operations().perSecond() * 1e9));
        };
        return stall.figures();
    }

    private CacheSpec<Long, Integer> spec(Stall.Cause cause, int entries) {
        CacheSpec<Long, Integer> spec = CacheSpec.of(Long.class, Integer.class).maxEntries(entries);
        if (cause == Stall.Cause.ADAPTIVE_EVICTION) {
            spec.adaptive();
        }
        if (cause == Stall.Cause.EXPIRY) {
            spec.expiry(Expiry.absolute(java.time.Duration.ofHours(1)))
                    .customPolicy(time -> new AfterWrite(this::lifetime));
        }
        return spec;
    }

    private Duration lifetime() {
        long end = deadline;
        return end == 0
                ? Duration.ONE_HOUR
                : new Duration(TimeUnit.MILLISECONDS, Math.max(1, (end - System.nanoTime()) / 1_000_000));
    }

    /** Writes every entry again with one deadline, for which the time of the first filling is the guide. */
    private Stall expire(Cache<Long, Integer> cache, int entries, long fillingNanos)
            throws IOException, InterruptedException {
        long end = System.nanoTime() + fillingNanos * 5 / 4 + TimeUnit.MILLISECONDS.toNanos(500);
        deadline = end;
        for (long key = 0; key < entries; key++) {
            cache.put(key, VALUE);
        }
        deadline = 0;
        TimeUnit.NANOSECONDS.sleep(end - System.nanoTime());
        // Long enough for a provider that frees entries a second late, and takes its time over ten million.
        long until = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1_500 + entries / 4_000);
        Stall stall = watch(count -> now < until, readOrInsert(cache, entries));
        Claims.require(!cache.containsKey(entries - 1L), "expires its entries");
        return stall;
    }

    private static LongConsumer readAllAndInsert(Cache<Long, Integer> cache, long entries) {
        return count -> {
            long step = count % (entries + 1);
            if (step == entries) {
                cache.put(count, VALUE);
            } else {
                cache.get(entries - 1 - step);
            }
        };
    }

    /** By turns a get of a new key, which misses, and its put. */
    private static LongConsumer readOrInsert(Cache<Long, Integer> cache, long firstKey) {
        return count -> {
            long key = firstKey + count / 2;
            if (count % 2 == 0) {
                cache.get(key);
            } else {
                cache.put(key, VALUE);
            }
        };
    }

    private Stall watch(LongPredicate goesOn, LongConsumer operation) throws IOException {
        Histogram latencies = new Histogram(TimeUnit.HOURS.toNanos(1), 2);
        List<Span> notable = new ArrayList<>();
        long allocated = allocatedBytes();
        long start = System.nanoTime();
        now = start;
        long count = 0;
        while (goesOn.test(count)) {
            long before = now;
            operation.accept(count++);
            now = System.nanoTime();
            latencies.recordValue(now - before);
            if (now - before > NOTABLE_NANOS) {
                notable.add(new Span(before, now));
            }
        }
        Span whole = new Span(start, now);
        Measurement operations = new Measurement(
                count * 1e9 / whole.nanos(), Double.NaN, (double) (allocatedBytes() - allocated) / count, (double)
                        latencies.getValueAtPercentile(99.9));
        Pauses pauses = Pauses.parse(Files.readAllLines(Path.of(System.getProperty(LOG))));
        long longest = notable.stream().mapToLong(Span::nanos).max().orElse(latencies.getMaxValue());
        long own = notable.stream().mapToLong(pauses::nanosOutside).reduce(Math.min(longest, NOTABLE_NANOS), Math::max);
        return new Stall(operations, (double) longest, (double) own, (double) pauses.longestWithin(whole));
    }

    private static long allocatedBytes() {
        return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }
}
