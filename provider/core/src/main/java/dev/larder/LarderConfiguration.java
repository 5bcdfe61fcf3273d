package dev.larder;

import dev.larder.internal.support.Arguments;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.configuration.MutableConfiguration;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/**
 * A cache's standard settings together with Larder's own.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class LarderConfiguration<K, V> extends MutableConfiguration<K, V> {
    private static final long serialVersionUID = 1L;
    private static final long UNSET = 0;

    /** The bound on entries, or {@link #UNSET}. */
    private long maxEntries = UNSET;

    /** The bound on bytes, or {@link #UNSET}. */
    private long maxBytes = UNSET;

    /** The weigher, or null for the built-in estimate. */
    private @Nullable Weigher<K, V> weigher;

    /** Whether a full cache evicts. */
    private boolean evictionEnabled = true;

    /** The source of time. */
    private Ticker ticker = Ticker.system();

    /** The shared store, or null to keep entries in this JVM. */
    private @Nullable RedisSettings redis;

    /** Starts from JCache's defaults, with absolute expiry after 10 minutes. */
    public LarderConfiguration() {
        super.setExpiryPolicyFactory(FactoryBuilder.factoryOf(Expiry.absolute(Duration.ofMinutes(10))));
    }

    /**
     * Copies a configuration, with its expiry and, if it is a {@code LarderConfiguration}, with Larder's settings.
     *
     * @param standard the configuration to copy
     */
    public LarderConfiguration(CompleteConfiguration<K, V> standard) {
        super(standard);
        if (standard instanceof LarderConfiguration<K, V> larder) {
            maxEntries = larder.maxEntries;
            maxBytes = larder.maxBytes;
            weigher = larder.weigher;
            evictionEnabled = larder.evictionEnabled;
            ticker = larder.ticker;
            redis = larder.redis;
        }
    }

    /**
     * Sets the expiry policy.
     *
     * @param expiry never, absolute or sliding
     * @return this configuration
     */
    public LarderConfiguration<K, V> setExpiry(Expiry expiry) {
        return setExpiryPolicyFactory(FactoryBuilder.factoryOf(Arguments.present(expiry, "expiry")));
    }

    /**
     * Bounds the number of entries. A cache with neither bound shares the memory budget.
     *
     * @param maxEntries at least 1
     * @return this configuration
     */
    public LarderConfiguration<K, V> setMaxEntries(long maxEntries) {
        this.maxEntries = Arguments.positive(maxEntries, "maxEntries");
        return this;
    }

    /** {@return the bound on entries, if one is set} */
    public OptionalLong getMaxEntries() {
        return maxEntries == UNSET ? OptionalLong.empty() : OptionalLong.of(maxEntries);
    }

    /**
     * Bounds the bytes of all entries, as the weigher or else the built-in estimate counts them.
     *
     * @param maxBytes at least 1
     * @return this configuration
     */
    public LarderConfiguration<K, V> setMaxBytes(long maxBytes) {
        this.maxBytes = Arguments.positive(maxBytes, "maxBytes");
        return this;
    }

    /** {@return the bound on bytes, if one is set} */
    public OptionalLong getMaxBytes() {
        return maxBytes == UNSET ? OptionalLong.empty() : OptionalLong.of(maxBytes);
    }

    /**
     * Replaces the built-in estimate of an entry's size.
     *
     * @param weigher called once for each write
     * @return this configuration
     */
    public LarderConfiguration<K, V> setWeigher(Weigher<K, V> weigher) {
        this.weigher = Arguments.present(weigher, "weigher");
        return this;
    }

    /** {@return the weigher, if one is set} */
    public Optional<Weigher<K, V>> getWeigher() {
        return Optional.ofNullable(weigher);
    }

    /**
     * Chooses what a full cache does with a write: evict (the default), or throw {@link CacheFullException}.
     *
     * @param evictionEnabled whether to evict
     * @return this configuration
     */
    public LarderConfiguration<K, V> setEvictionEnabled(boolean evictionEnabled) {
        this.evictionEnabled = evictionEnabled;
        return this;
    }

    /** {@return whether a full cache evicts} */
    public boolean isEvictionEnabled() {
        return evictionEnabled;
    }

    /**
     * Sets the source of time.
     *
     * @param ticker {@link Ticker#system} unless set
     * @return this configuration
     */
    public LarderConfiguration<K, V> setTicker(Ticker ticker) {
        this.ticker = Arguments.present(ticker, "ticker");
        return this;
    }

    /** {@return the source of time} */
    public Ticker getTicker() {
        return ticker;
    }

    /**
     * Keeps the entries on Redis, shared with other JVMs. This needs {@code larder-redis}.
     *
     * @param redis the server and how to use it
     * @return this configuration
     */
    public LarderConfiguration<K, V> setRedis(RedisSettings redis) {
        this.redis = Arguments.present(redis, "redis");
        return this;
    }

    /** {@return the Redis settings, if the cache is shared} */
    public Optional<RedisSettings> getRedis() {
        return Optional.ofNullable(redis);
    }

    @Override
    public LarderConfiguration<K, V> setTypes(Class<K> keyType, Class<V> valueType) {
        super.setTypes(keyType, valueType);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> addCacheEntryListenerConfiguration(
            CacheEntryListenerConfiguration<K, V> listener) {
        super.addCacheEntryListenerConfiguration(listener);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> removeCacheEntryListenerConfiguration(
            CacheEntryListenerConfiguration<K, V> listener) {
        super.removeCacheEntryListenerConfiguration(listener);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setCacheLoaderFactory(@Nullable Factory<? extends CacheLoader<K, V>> factory) {
        super.setCacheLoaderFactory(factory);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setCacheWriterFactory(
            @Nullable Factory<? extends CacheWriter<? super K, ? super V>> factory) {
        super.setCacheWriterFactory(factory);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setExpiryPolicyFactory(@Nullable Factory<? extends ExpiryPolicy> factory) {
        super.setExpiryPolicyFactory(factory);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setReadThrough(boolean readThrough) {
        super.setReadThrough(readThrough);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setWriteThrough(boolean writeThrough) {
        super.setWriteThrough(writeThrough);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setStoreByValue(boolean storeByValue) {
        super.setStoreByValue(storeByValue);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setStatisticsEnabled(boolean enabled) {
        super.setStatisticsEnabled(enabled);
        return this;
    }

    @Override
    public LarderConfiguration<K, V> setManagementEnabled(boolean enabled) {
        super.setManagementEnabled(enabled);
        return this;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!super.equals(other)) {
            return false;
        }
        // The superclass finds a plain configuration equal to this one, so equality has to hold both ways.
        return !(other instanceof LarderConfiguration<?, ?> that)
                || (maxEntries == that.maxEntries
                        && maxBytes == that.maxBytes
                        && evictionEnabled == that.evictionEnabled
                        && Objects.equals(weigher, that.weigher)
                        && ticker.equals(that.ticker)
                        && Objects.equals(redis, that.redis));
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
