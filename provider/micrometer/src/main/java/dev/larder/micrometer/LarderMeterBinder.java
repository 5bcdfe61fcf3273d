package dev.larder.micrometer;

import static java.util.Objects.requireNonNull;

import dev.larder.CacheMetrics;
import dev.larder.CacheObserver;
import dev.larder.LarderCache;
import dev.larder.LarderCacheManager;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.cache.CacheManager;

/**
 * Publishes the {@link CacheMetrics} of every cache of one manager, under Micrometer's standard names for cache meters.
 *
 * <pre>{@code
 * new LarderMeterBinder(manager).bindTo(registry);
 * }</pre>
 *
 * <p>A cache that is created later gets its meters then, and a cache that is closed loses them. Each meter has the tag
 * {@code cache}, with the cache's name. While a cache's statistics are off, only its size, its refreshes and its
 * failures are counted.
 */
public final class LarderMeterBinder implements MeterBinder, AutoCloseable {
    private final LarderCacheManager manager;
    private final Tags tags;
    private final Convention convention;
    private final Map<MeterRegistry, Binding> bindings = new ConcurrentHashMap<>();

    /**
     * Makes a binder whose meters have no tags but the cache's name.
     *
     * @param manager one of Larder's managers
     * @throws IllegalArgumentException if the manager is another provider's
     */
    public LarderMeterBinder(CacheManager manager) {
        this(manager, Tags.empty());
    }

    /**
     * Makes a binder with more tags. Managers that share a registry need the same tag keys, and different values.
     *
     * @param manager one of Larder's managers
     * @param tags added to every meter
     * @throws IllegalArgumentException if the manager is another provider's
     */
    public LarderMeterBinder(CacheManager manager, Iterable<Tag> tags) {
        this(manager, Tags.of(requireNonNull(tags, "tags")), Convention.MICROMETER);
    }

    private LarderMeterBinder(CacheManager manager, Tags tags, Convention convention) {
        this.manager = requireNonNull(manager, "manager").unwrap(LarderCacheManager.class);
        this.tags = tags;
        this.convention = convention;
    }

    /**
     * Makes a binder whose meters fit beside those that Spring Boot registers for its auto-configured cache manager.
     *
     * @param manager one of Larder's managers
     * @return a binder to declare as a bean
     * @throws IllegalArgumentException if the manager is another provider's
     */
    public static LarderMeterBinder forSpringBoot(CacheManager manager) {
        return forSpringBoot(manager, "cacheManager");
    }

    /**
     * Makes a binder whose meters fit beside those that Spring Boot registers: they have Boot's tags {@code
     * cache.manager} and {@code name}, and {@code cache.removals} is a gauge, as Boot's is.
     *
     * @param manager one of Larder's managers
     * @param managerTag Boot's value for {@code cache.manager}: the name of the Spring cache manager's bean, less a
     *     suffix {@code CacheManager}
     * @return a binder to declare as a bean
     * @throws IllegalArgumentException if the manager is another provider's
     */
    public static LarderMeterBinder forSpringBoot(CacheManager manager, String managerTag) {
        Tags tags = Tags.of("cache.manager", requireNonNull(managerTag, "managerTag"));
        return new LarderMeterBinder(manager, tags, Convention.SPRING_BOOT);
    }

    /**
     * Registers the meters of the manager's caches, from now until {@link #close}.
     *
     * @param registry a registry; binding to the same one again changes nothing
     */
    @Override
    public void bindTo(MeterRegistry registry) {
        Binding binding = new Binding(requireNonNull(registry, "registry"));
        if (bindings.putIfAbsent(registry, binding) == null) {
            manager.addObserver(binding);
        }
    }

    /** Removes this binder's meters from every registry. The manager and its caches stay open. */
    @Override
    public void close() {
        for (MeterRegistry registry : List.copyOf(bindings.keySet())) {
            Binding binding = bindings.remove(registry);
            if (binding != null) {
                manager.removeObserver(binding);
                binding.end();
            }
        }
    }

    /** The meters in one registry. It calls nothing on the manager under its monitor, since the manager calls it. */
    private final class Binding implements CacheObserver {
        private final MeterRegistry registry;
        private final Map<String, CacheMeters> byName = new HashMap<>();
        private boolean ended;

        Binding(MeterRegistry registry) {
            this.registry = registry;
        }

        @Override
        public synchronized void opened(LarderCache<?, ?> cache) {
            if (ended) {
                return;
            }
            // Another thread may have closed a cache of this name, and not yet have said so.
            CacheMeters predecessor = byName.get(cache.getName());
            if (predecessor != null) {
                predecessor.remove();
            }
            byName.put(cache.getName(), new CacheMeters(cache, registry, tags, convention));
        }

        @Override
        public synchronized void closed(LarderCache<?, ?> cache) {
            CacheMeters meters = byName.get(cache.getName());
            if (meters != null && meters.areOf(cache)) {
                meters.remove();
                byName.remove(cache.getName());
            }
        }

        synchronized void end() {
            ended = true;
            byName.values().forEach(CacheMeters::remove);
            byName.clear();
        }
    }
}
