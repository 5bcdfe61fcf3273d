package dev.larder.micrometer;

import dev.larder.CacheMetrics;
import dev.larder.LarderCache;
import dev.larder.SizingAdvice.Verdict;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The meters of one cache in one registry.
 *
 * <p>Micrometer's {@code JCacheMetrics} may have registered some of the standard meters already. They are replaced,
 * because they find their MBean by name, and so read another cache's where two managers have one URI.
 */
final class CacheMeters {
    private static final List<String> CAPACITY_MULTIPLES = List.of("0.25", "0.5", "1", "2", "4");

    private final LarderCache<?, ?> cache;
    private final Snapshots snapshots;
    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    /** The cache's tags as the registry's filters leave them, for instance with common tags added. */
    private final Tags registeredTags;

    private final List<Meter> earlier;

    CacheMeters(LarderCache<?, ?> cache, MeterRegistry registry, Tags managerTags, Convention convention) {
        boolean boot = convention == Convention.SPRING_BOOT;
        Tags named = managerTags.and("cache", cache.getName());
        this.cache = cache;
        this.snapshots = new Snapshots(cache, registry.config().clock());
        this.registry = registry;
        this.tags = boot ? named.and("name", cache.getName()) : named;

        Gauge size = Gauge.builder("cache.size", snapshots, reading(CacheMetrics::entries))
                .description("The items and query pages in the cache")
                .tags(tags)
                .register(registry);
        meters.add(size);
        registeredTags = Tags.of(size.getId().getTags());
        earlier = registry.getMeters().stream()
                .filter(meter -> cache.getName().equals(meter.getId().getTag("cache")))
                .toList();

        addStandardMeters(boot);
        addLarderMeters();
        addLoadMeters();
        addTierMeters();
        addSizingAdvice();
    }

    @SuppressWarnings("ReferenceEquality") // A successor of the same name is another cache.
    boolean areOf(LarderCache<?, ?> other) {
        return cache == other;
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    private void addStandardMeters(boolean removalsAsGauge) {
        String gets = "The reads of items that the cache served (hit) or did not (miss)";
        counter("cache.gets", Tags.of("result", "hit"), gets, CacheMetrics::itemHits);
        counter("cache.gets", Tags.of("result", "miss"), gets, CacheMetrics::itemMisses);
        counter("cache.puts", "The items written", CacheMetrics::puts);
        counter("cache.evictions", "The entries that left to make room", CacheMetrics::evictedEntries);
        counter("cache.eviction.weight", "The bytes of the entries that were evicted", CacheMetrics::evictedBytes);
        String removals = "The items removed, not counting expiry and eviction";
        if (removalsAsGauge) {
            gauge("cache.removals", Tags.empty(), null, removals, CacheMetrics::removals);
        } else {
            counter("cache.removals", removals, CacheMetrics::removals);
        }
    }

    private void addLarderMeters() {
        gauge("cache.memory", Tags.empty(), BaseUnits.BYTES, "The size of the entries", CacheMetrics::bytes);
        counter("cache.requests", "All reads, including those that went around the cache", CacheMetrics::requests);
        counter("cache.expirations", "The entries that reached their deadline", CacheMetrics::expiredEntries);

        String gets = "The reads of query pages that the cache served (hit) or did not (miss)";
        counter("cache.query.gets", Tags.of("result", "hit"), gets, CacheMetrics::queryHits);
        counter("cache.query.gets", Tags.of("result", "miss"), gets, CacheMetrics::queryMisses);

        Tags items = Tags.of("kind", "item");
        Tags queries = Tags.of("kind", "query");
        String ratio = "The share of hits among the reads that may use the cache";
        gauge("cache.hit.ratio", items, null, ratio, CacheMetrics::itemHitRate);
        gauge("cache.hit.ratio", queries, null, ratio, CacheMetrics::queryHitRate);
        String stale = "The entries that a read found too old";
        counter("cache.stale", items, stale, CacheMetrics::staleItems);
        counter("cache.stale", queries, stale, CacheMetrics::staleQueries);

        // A gauge, because the estimate falls when loads get faster.
        String saved = "The hits times the mean time of a load";
        gauge("cache.load.saved", Tags.empty(), "seconds", saved, metrics -> seconds(metrics.loadTimeSaved()));
    }

    private void addLoadMeters() {
        counter("cache.loads", "The keys and pages that a source was asked for", CacheMetrics::loads);
        counter("cache.load.failures", "The loads that failed", CacheMetrics::loadFailures);
        counter("cache.load.time", "The seconds that successful loads took", metrics -> seconds(metrics.loadTime()));
        counter("cache.refreshes", "The reloads of entries that were due for a refresh", CacheMetrics::refreshes);
        counter("cache.refresh.failures", "The refreshes that failed", CacheMetrics::refreshFailures);
        gauge(
                "cache.refresh.failing",
                Tags.empty(),
                null,
                "The entries whose latest reload failed",
                CacheMetrics::failingEntries);
        counter(
                "cache.stale.served",
                "The reads that got an old value because its source was failing",
                CacheMetrics::staleValuesServed);
    }

    private void addTierMeters() {
        gauge(
                "cache.heap.memory",
                Tags.empty(),
                BaseUnits.BYTES,
                "The part of the entries' size that is in the heap",
                CacheMetrics::heapBytes);
        String hits = "The reads that the heap in front of Redis or a disk served (local), or the disk";
        counter("cache.tier.hits", Tags.of("tier", "local"), hits, CacheMetrics::localHits);
        counter("cache.tier.hits", Tags.of("tier", "disk"), hits, CacheMetrics::diskHits);
        counter("cache.outages", "How often a Redis server has stopped answering", CacheMetrics::outages);
        gauge(
                "cache.servers.down",
                Tags.empty(),
                null,
                "The Redis servers that do not answer now",
                CacheMetrics::serversDown);
        counter(
                "cache.fallbacks",
                "The loads that went around the cache because Redis was down",
                CacheMetrics::fallbackLoads);
        counter("cache.undecodable", "The reads of values that could not be decoded", CacheMetrics::undecodableValues);
    }

    private void addSizingAdvice() {
        for (String multiple : CAPACITY_MULTIPLES) {
            double times = Double.parseDouble(multiple);
            gauge(
                    "cache.sizing.hit.ratio",
                    Tags.of("capacity", multiple),
                    null,
                    "The predicted share of hits at a multiple of today's capacity",
                    metrics -> metrics.sizingAdvice().hitRateAt(times).orElse(Double.NaN));
        }
        for (Verdict verdict : Verdict.values()) {
            gauge(
                    "cache.sizing.verdict",
                    Tags.of("verdict", verdict.name().toLowerCase(Locale.ROOT)),
                    null,
                    "1 for the verdict on the cache's capacity, and 0 for the others",
                    metrics -> metrics.sizingAdvice().verdict() == verdict ? 1 : 0);
        }
    }

    private void counter(String name, String description, ToDoubleFunction<CacheMetrics> figure) {
        counter(name, Tags.empty(), description, figure);
    }

    private void counter(String name, Tags more, String description, ToDoubleFunction<CacheMetrics> figure) {
        add(
                name,
                more,
                () -> FunctionCounter.builder(name, snapshots, reading(figure))
                        .tags(tags.and(more))
                        .description(description)
                        .register(registry));
    }

    private void gauge(
            String name, Tags more, @Nullable String unit, String description, ToDoubleFunction<CacheMetrics> figure) {
        add(
                name,
                more,
                () -> Gauge.builder(name, snapshots, reading(figure))
                        .tags(tags.and(more))
                        .baseUnit(unit)
                        .description(description)
                        .register(registry));
    }

    private void add(String name, Tags more, Supplier<Meter> registration) {
        Tags wanted = registeredTags.and(more);
        earlier.stream()
                .filter(meter -> meter.getId().getName().equals(name)
                        && Tags.of(meter.getId().getTags()).equals(wanted))
                .forEach(registry::remove);
        meters.add(registration.get());
    }

    private static ToDoubleFunction<Snapshots> reading(ToDoubleFunction<CacheMetrics> figure) {
        return snapshots -> snapshots.read(figure);
    }

    private static double seconds(Duration time) {
        return time.toSeconds() + time.toNanosPart() / 1e9;
    }
}
