package dev.larder.internal.config;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.Ticker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What all files and properties together say about one cache.
 *
 * <p>The code's own choices come first, then the cache's entry, then defaults. A default that makes no sense for the
 * cache is left out; the same setting in the cache's own entry is an error or a warning.
 */
final class CacheSettings {
    private static final Duration DEFAULT_EXPIRY_TIME = Duration.ofMinutes(10);

    private final String name;
    private final Warnings warnings;
    private final Layer own = new Layer();
    private final Layer all = new Layer();

    CacheSettings(String name, List<Declarations> weakestFirst, Warnings warnings) {
        this.name = name;
        this.warnings = warnings;
        for (Declarations source : weakestFirst) {
            all.cover(source.inheritedBy(name));
            own.cover(source.ownedBy(name));
        }
        all.cover(own);
        if (TimestampsRegion.isNamed(name)) {
            keepEveryEntry();
        }
    }

    private void keepEveryEntry() {
        List<Setting<?>> risks = new ArrayList<>(Setting.BOUNDS);
        if (own.get(Setting.EXPIRY_KIND) != Expiry.Kind.NEVER || own.get(Setting.EXPIRY_TIME) != null) {
            risks.addAll(Setting.EXPIRY);
        }
        risks.add(Setting.LOCAL_CACHE);
        for (Setting<?> risk : risks) {
            Node source = own.source(risk);
            if (source != null) {
                warnings.about(
                        source,
                        "is ignored: Hibernate serves stale rows if its timestamps region loses an entry or lags."
                                + " Remove the setting.");
            }
        }
        own.forget(risks);
        all.forget(risks);
    }

    /** Refuses an entry that contradicts itself, or that lacks what one of its settings needs. */
    void check() {
        if (own.get(Setting.READ_THROUGH, false) && all.get(Setting.LOADER) == null) {
            refuse(List.of(Setting.READ_THROUGH), "needs a loader. Name its class, or switch this off.");
        }
        if (own.get(Setting.WRITE_THROUGH, false) && all.get(Setting.WRITER) == null) {
            refuse(List.of(Setting.WRITE_THROUGH), "needs a writer. Name its class, or switch this off.");
        }
        if (all.get(Setting.REDIS_URI) == null) {
            String needsRedis = "applies only to a cache on Redis. Set redis.uri, or remove it.";
            refuse(Setting.REDIS, needsRedis);
            if (own.get(Setting.LOCAL_CACHE, false)) {
                refuse(List.of(Setting.LOCAL_CACHE), needsRedis);
            }
            return;
        }
        String wayOut = " Remove it, or keep this cache in the JVM with redis = null.";
        refuse(
                Setting.BOUNDS,
                "cannot bound a cache on Redis, where the server's maxmemory is the bound and local-cache.max-entries"
                        + " bounds the local copies." + wayOut);
        if (!own.get(Setting.STORE_BY_VALUE, true)) {
            refuse(List.of(Setting.STORE_BY_VALUE), "cannot be off for a cache on Redis." + wayOut);
        }
    }

    private void refuse(List<Setting<?>> settings, String reason) {
        for (Setting<?> setting : settings) {
            Node source = own.source(setting);
            if (source != null) {
                throw source.error(reason);
            }
        }
    }

    boolean isCappedByBudget() {
        return all.get(Setting.CAPPED_BY_BUDGET, false);
    }

    /** Fills in whatever the code left at its default. */
    void applyTo(LarderConfiguration<Object, Object> target) {
        applyTypes(target);
        applyRedis(target);
        applyStorage(target, target.getRedis().isPresent() ? own : all);
        applyExpiry(target);
        applyIntegration(target);
        target.setStatisticsEnabled(target.isStatisticsEnabled() || all.get(Setting.STATISTICS, false));
        target.setManagementEnabled(target.isManagementEnabled() || all.get(Setting.MANAGEMENT, false));
        if (target.getTicker().equals(Ticker.system())) {
            all.ifSet(Setting.TICKER, ticker -> target.setTicker(ticker.create()));
        }
    }

    @SuppressWarnings("unchecked") // The cache checks keys and values against these classes.
    private void applyTypes(LarderConfiguration<Object, Object> target) {
        target.setTypes((Class<Object>) type(target.getKeyType(), Setting.KEY_TYPE), (Class<Object>)
                type(target.getValueType(), Setting.VALUE_TYPE));
    }

    private Class<?> type(Class<?> fromCode, Setting<Class<?>> setting) {
        return fromCode == Object.class ? all.get(setting, fromCode) : fromCode;
    }

    /** These settings are about a cache in this JVM, so their defaults pass by a cache on Redis. */
    private static void applyStorage(LarderConfiguration<Object, Object> target, Layer settings) {
        boolean copiedType = !settings.get(Setting.UNCOPIED_TYPES, Set.of())
                .contains(target.getValueType().getName());
        target.setStoreByValue(target.isStoreByValue() && settings.get(Setting.STORE_BY_VALUE, copiedType));
        target.setEvictionEnabled(target.isEvictionEnabled() && settings.get(Setting.EVICTION, true));
        if (target.getMaxEntries().isEmpty()) {
            settings.ifSet(Setting.MAX_ENTRIES, target::setMaxEntries);
        }
        if (target.getMaxBytes().isEmpty()) {
            settings.ifSet(Setting.MAX_BYTES, target::setMaxBytes);
        }
        if (target.getWeigher().isEmpty()) {
            settings.ifSet(Setting.WEIGHER, weigher -> target.setWeigher(weigher.create()));
        }
    }

    private void applyExpiry(LarderConfiguration<Object, Object> target) {
        Factory<? extends ExpiryPolicy> policy = expiry();
        if (policy == null) {
            return;
        }
        Node rival = all.source(Setting.EXPIRY_RIVALRY);
        if (EternalExpiryPolicy.factoryOf().equals(target.getExpiryPolicyFactory())
                || all.get(Setting.EXPIRY_RIVALRY) == Setting.Rivalry.FILE_WINS) {
            target.setExpiryPolicyFactory(policy);
        } else if (rival != null) {
            warnings.about(
                    rival,
                    "does not apply to the cache \"" + Node.shown(name) + "\", whose code sets an expiry policy."
                            + " Larder applies one policy to a cache; keep the one that you want.");
        }
    }

    private @Nullable Factory<? extends ExpiryPolicy> expiry() {
        Expiry.Kind kind = all.get(Setting.EXPIRY_KIND);
        Duration time = all.get(Setting.EXPIRY_TIME);
        // "Never" and a custom policy both clear the time below them, so a time that is left is the later word.
        if (time == null && (kind == null || kind == Expiry.Kind.NEVER)) {
            return kind == null ? all.get(Setting.EXPIRY_POLICY) : FactoryBuilder.factoryOf(Expiry.never());
        }
        Duration lifetime = time == null ? DEFAULT_EXPIRY_TIME : time;
        return FactoryBuilder.factoryOf(
                kind == Expiry.Kind.SLIDING ? Expiry.sliding(lifetime) : Expiry.absolute(lifetime));
    }

    private void applyIntegration(LarderConfiguration<Object, Object> target) {
        boolean loaderFromFile = target.getCacheLoaderFactory() == null;
        if (loaderFromFile) {
            target.setCacheLoaderFactory(all.get(Setting.LOADER));
        }
        if (target.getCacheLoaderFactory() != null && all.get(Setting.READ_THROUGH, loaderFromFile)) {
            target.setReadThrough(true);
        }
        boolean writerFromFile = target.getCacheWriterFactory() == null;
        if (writerFromFile) {
            target.setCacheWriterFactory(all.get(Setting.WRITER));
        }
        if (target.getCacheWriterFactory() != null && all.get(Setting.WRITE_THROUGH, writerFromFile)) {
            target.setWriteThrough(true);
        }
        List<CacheEntryListenerConfiguration<Object, Object>> registered = new ArrayList<>();
        target.getCacheEntryListenerConfigurations().forEach(registered::add);
        all.get(Setting.LISTENERS, List.of()).stream()
                .distinct()
                .filter(listener -> !registered.contains(listener))
                .forEach(target::addCacheEntryListenerConfiguration);
    }

    private void applyRedis(LarderConfiguration<Object, Object> target) {
        String uri = target.getRedis().map(RedisSettings::uri).orElse(all.get(Setting.REDIS_URI));
        if (uri == null) {
            return;
        }
        RedisSettings plain = RedisSettings.of(uri);
        RedisSettings code = target.getRedis().orElse(plain);
        target.setRedis(new RedisSettings(
                uri,
                code.timeout().equals(plain.timeout())
                        ? all.get(Setting.REDIS_TIMEOUT, code.timeout())
                        : code.timeout(),
                code.allowedPackages().isEmpty() ? all.get(Setting.REDIS_PACKAGES, List.of()) : code.allowedPackages(),
                code.codec() == null ? all.get(Setting.REDIS_CODEC) : code.codec(),
                code.localCache() == null ? localCache() : code.localCache()));
    }

    private @Nullable LocalCacheSettings localCache() {
        if (!all.get(Setting.LOCAL_CACHE, false)) {
            return null;
        }
        LocalCacheSettings plain = LocalCacheSettings.defaults();
        return new LocalCacheSettings(
                all.get(Setting.LOCAL_MAX_ENTRIES, plain.maxEntries()),
                all.get(Setting.LOCAL_TIMEOUT, plain.timeout()),
                all.get(Setting.LOCAL_NOTIFICATIONS, plain.notifications()),
                all.get(Setting.LOCAL_POLL_INTERVAL, plain.pollInterval()));
    }
}
