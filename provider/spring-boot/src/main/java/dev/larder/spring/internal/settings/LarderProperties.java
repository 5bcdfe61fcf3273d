package dev.larder.spring.internal.settings;

import dev.larder.DiskSettings;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.Name;

/**
 * Describes Larder's keys to IDEs, which need a type to complete those of a map's values. Nothing is bound to it.
 *
 * @param memoryBudget Bytes that the caches without a bound share, such as 256MiB.
 * @param createMissingCaches Whether JCache's getCache creates an unknown cache. Spring's cache manager always does.
 * @param defaults Settings of every cache.
 * @param caches Settings of each cache, by its name.
 */
@ConfigurationProperties("larder")
public record LarderProperties(
        String memoryBudget, Boolean createMissingCaches, CacheKeys defaults, Map<String, CacheKeys> caches) {
    /**
     * The keys of a cache.
     *
     * @param maxEntries Bound on entries, or "unlimited".
     * @param maxBytes Bound on bytes, such as 64MiB, or "unlimited".
     * @param weigher Class of a dev.larder.Weigher, which gives an entry's bytes.
     * @param eviction Whether a full cache evicts. Otherwise it refuses the write.
     * @param evictionPolicy How a full cache chooses what to evict.
     * @param entryTimeout Class of a dev.larder.EntryTimeout, which gives each value a timeout of its own.
     * @param ticker Clock of the cache: system, coarse or the class of a dev.larder.Ticker.
     * @param loader Class of a CacheLoader.
     * @param readThrough Whether a miss calls the loader.
     * @param refreshAfter Age from which a call of a sync = true method, or a read through the loader, reloads an entry.
     * @param loadTimeout How long a load keeps other readers of its key waiting.
     * @param notFoundTimeout How long to remember that the loader had no value.
     * @param writer Class of a CacheWriter.
     * @param writeThrough Whether writes call the writer.
     * @param keyType Class of the keys.
     * @param valueType Class of the values.
     * @param storeByValue Whether keys and values are copied on their way in and out.
     * @param statistics Whether hits and misses are counted. On by default if there is a meter registry.
     * @param management Whether the configuration has an MBean.
     * @param removalListener Class of a dev.larder.RemovalListener, which hears of each value that leaves.
     * @param listeners Classes of CacheEntryListeners.
     */
    public record CacheKeys(
            String maxEntries,
            String maxBytes,
            String weigher,
            Boolean eviction,
            EvictionPolicy evictionPolicy,
            ExpiryKeys expiry,
            String entryTimeout,
            String ticker,
            String loader,
            Boolean readThrough,
            Duration refreshAfter,
            Duration loadTimeout,
            Duration notFoundTimeout,
            String writer,
            Boolean writeThrough,
            String keyType,
            String valueType,
            Boolean storeByValue,
            Boolean statistics,
            Boolean management,
            String removalListener,
            List<String> listeners,
            DiskKeys disk,
            RedisKeys redis,
            LocalCacheKeys localCache) {}

    /**
     * The keys of an expiry.
     *
     * @param policy What restarts an entry's time: a write (absolute), or a read too (sliding).
     * @param time Lifetime of an entry, with its unit.
     * @param atMost Age at which an entry ends, however often it is read.
     * @param policyClass Class of a JCache ExpiryPolicy, in place of the other keys.
     */
    public record ExpiryKeys(
            Expiry.Kind policy,
            Duration time,
            Duration atMost,
            @Name("class") String policyClass) {}

    /**
     * The keys of a disk tier.
     *
     * @param directory Where the files go.
     * @param maxBytes Most that the cache holds, such as 20GiB.
     * @param persistent Whether entries outlive the process.
     * @param sync When writes are forced to the disk.
     */
    public record DiskKeys(String directory, String maxBytes, Boolean persistent, DiskSettings.Sync sync) {}

    /**
     * The keys of a cache on Redis.
     *
     * @param uri Address of the server, such as redis://localhost:6379.
     * @param timeout How long a call waits for the server.
     * @param allowedPackages Packages whose classes may be stored, besides the application's.
     * @param keyPrefix Prefix that keeps applications and releases apart.
     * @param sslContext Class of a factory of the SSLContext.
     * @param credentials Class of a factory of the user and password.
     * @param values Format of the values: java or json.
     * @param codec Class of a dev.larder.Codec.
     */
    public record RedisKeys(
            String uri,
            Duration timeout,
            List<String> allowedPackages,
            String keyPrefix,
            String sslContext,
            String credentials,
            String values,
            String codec) {}

    /**
     * The keys of the local copies of a cache on Redis.
     *
     * @param maxEntries Bound on local copies.
     * @param timeout Lifetime of a local copy.
     * @param notifications Whether the server tells this node of changes.
     * @param pollInterval How often local copies are checked without notifications.
     */
    public record LocalCacheKeys(Long maxEntries, Duration timeout, Boolean notifications, Duration pollInterval) {}
}
