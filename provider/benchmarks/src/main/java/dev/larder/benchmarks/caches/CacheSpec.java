package dev.larder.benchmarks.caches;

import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.Ticker;
import java.io.Serializable;
import java.time.Duration;
import java.util.function.Function;
import javax.cache.configuration.Factory;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.EternalExpiryPolicy;
import javax.cache.expiry.ExpiryPolicy;
import org.jspecify.annotations.Nullable;

/**
 * A cache as a row asks for it, in no provider's terms. It starts by reference, unbounded, eternal and without
 * statistics. The setters change this object.
 */
public final class CacheSpec<K, V> {
    /** What an entry weighs under {@link #maxBytes}: the length of its value, which is a byte array. */
    static int weigh(Object value) {
        return ((byte[]) value).length;
    }

    Class<K> keyType;
    Class<V> valueType;
    long maxEntries;
    long maxBytes;
    Expiry expiry = Expiry.never();

    @Nullable
    Function<Duration, ExpiryPolicy> customPolicy;

    Ticker ticker = Ticker.system();

    @Nullable
    V loaded;

    boolean writeThrough;
    boolean byValue;
    boolean statistics;
    boolean plain;
    boolean takesListeners;
    boolean evictingInCaller;
    EvictionPolicy policy = EvictionPolicy.LRU;

    private CacheSpec(Class<K> keyType, Class<V> valueType) {
        this.keyType = keyType;
        this.valueType = valueType;
    }

    /** Exact types let the peers skip the copying of Strings and numbers. */
    public static <K, V> CacheSpec<K, V> of(Class<K> keyType, Class<V> valueType) {
        return new CacheSpec<>(keyType, valueType);
    }

    public CacheSpec<K, V> maxEntries(long entries) {
        maxEntries = entries;
        return this;
    }

    /** Bounds a cache of byte arrays by the sum of their lengths, instead of by entries. */
    public CacheSpec<K, V> maxBytes(long bytes) {
        maxEntries = 0;
        maxBytes = bytes;
        return this;
    }

    /** Expiry by each provider's own fastest means. */
    public CacheSpec<K, V> expiry(Expiry expiry) {
        this.expiry = expiry;
        return this;
    }

    /** Has the {@link #expiry} carried out by a policy of the user's own, which is made from its time. */
    public CacheSpec<K, V> customPolicy(Function<Duration, ExpiryPolicy> custom) {
        customPolicy = custom;
        return this;
    }

    /** Larder's clock. The peers keep their own. */
    public CacheSpec<K, V> ticker(Ticker ticker) {
        this.ticker = ticker;
        return this;
    }

    /** Reads through to a source that has this value for every key, and costs nothing. */
    public CacheSpec<K, V> readThrough(V value) {
        loaded = value;
        return this;
    }

    /** Writes through to a writer that costs nothing. */
    public CacheSpec<K, V> writeThrough() {
        writeThrough = true;
        return this;
    }

    public CacheSpec<K, V> byValue() {
        byValue = true;
        return this;
    }

    public CacheSpec<K, V> statistics() {
        statistics = true;
        return this;
    }

    /** Lets listeners be registered later, for which cache2k has a setting that slows it down. */
    public CacheSpec<K, V> takesListeners() {
        takesListeners = true;
        return this;
    }

    /** Larder's policy. The peers have one each. */
    public CacheSpec<K, V> policy(EvictionPolicy chosen) {
        policy = chosen;
        return this;
    }

    public CacheSpec<K, V> adaptive() {
        return policy(EvictionPolicy.ADAPTIVE);
    }

    /** Keeps Caffeine from evicting in the background, where it lags a fast replay and so holds more than its bound. */
    public CacheSpec<K, V> evictingInCaller() {
        evictingInCaller = true;
        return this;
    }

    /**
     * Gives each provider {@code new MutableConfiguration<>()}, which is untyped, unbounded and by value. cache2k would
     * add a small bound of its own to that, and so gets the same settings through its own configuration.
     */
    @SuppressWarnings("unchecked") // Every key and value is an Object.
    public CacheSpec<K, V> plain() {
        keyType = (Class<K>) Object.class;
        valueType = (Class<V>) Object.class;
        plain = true;
        maxEntries = 0;
        return byValue();
    }

    /** The same kind of cache, but small and short-lived enough to watch it evict and expire. */
    CacheSpec<K, V> miniature(long entries, long bytes, Duration lifetime) {
        CacheSpec<K, V> twin = new CacheSpec<>(keyType, valueType);
        twin.maxEntries = maxEntries == 0 ? 0 : entries;
        twin.maxBytes = maxBytes == 0 ? 0 : bytes;
        twin.expiry = switch (expiry.kind()) {
            case NEVER -> expiry;
            case ABSOLUTE -> Expiry.absolute(lifetime);
            case SLIDING -> Expiry.sliding(lifetime);
        };
        twin.customPolicy = customPolicy;
        twin.ticker = ticker;
        twin.writeThrough = writeThrough;
        twin.byValue = byValue;
        twin.statistics = statistics;
        twin.plain = plain;
        twin.policy = policy;
        return twin;
    }

    /** Whether the provider is to expire entries by its own settings, in this way. */
    boolean expiresNatively(Expiry.Kind kind) {
        return customPolicy == null && expiry.kind() == kind;
    }

    /** Sets everything that JCache has a setting for, except a standard expiry. */
    void applyTo(MutableConfiguration<K, V> configuration) {
        ExpiryPolicy lifetimes = customPolicy == null ? new EternalExpiryPolicy() : customPolicy.apply(expiry.time());
        configuration
                .setTypes(keyType, valueType)
                .setStoreByValue(byValue)
                .setStatisticsEnabled(statistics)
                .setExpiryPolicyFactory(factoryOf(lifetimes));
        if (loaded != null) {
            configuration.setReadThrough(true).setCacheLoaderFactory(factoryOf(new FreeSource<K, V>(loaded)));
        }
        if (writeThrough) {
            configuration.setWriteThrough(true).setCacheWriterFactory(factoryOf(new FreeSource<K, V>(loaded)));
        }
    }

    /** JCache's own such factory takes only what is {@link Serializable}. */
    static <T> Factory<T> factoryOf(T instance) {
        return () -> instance;
    }
}
