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
 * The settings for a new cache: JCache's, and Larder's own such as a size and an eviction policy.
 *
 * <pre>{@code
 * var configuration = new LarderConfiguration<String, String>()
 *         .setMaxEntries(10_000)
 *         .setExpiry(Expiry.sliding(Duration.ofMinutes(5)));
 * Cache<String, String> capitals = manager.createCache("capitals", configuration);
 * }</pre>
 *
 * <p>Unlike with a {@link MutableConfiguration}, entries expire 10 minutes after their last write unless you set an
 * expiry. A setting that you leave at its default can come from a configuration file.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public final class LarderConfiguration<K, V> extends MutableConfiguration<K, V> {
    private static final long serialVersionUID = 1L;
    private static final long UNSET = 0;
    private static final Duration DEFAULT_LOAD_TIMEOUT = Duration.ofMinutes(1);
    private static final Factory<Expiry> DEFAULT_EXPIRY =
            FactoryBuilder.factoryOf(Expiry.absolute(Duration.ofMinutes(10)));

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

    /** How a full cache chooses what to evict, or null for the default. */
    private @Nullable EvictionPolicy evictionPolicy;

    /** The age at which a read reloads an entry, or null for never. */
    private @Nullable Duration refreshAfter;

    /** How long other readers wait for a load, or null for the default. */
    private @Nullable Duration loadTimeout;

    /** How long a load that found nothing is remembered, or null for not at all. */
    private @Nullable Duration notFoundTimeout;

    /** What gives values their own timeouts, or null. */
    private @Nullable EntryTimeout<K, V> entryTimeout;

    /** What hears of values that leave, or null. */
    private @Nullable RemovalListener<K, V> removalListener;

    /** The disk tier, or null for none. */
    private @Nullable DiskSettings disk;

    /** Whether the expiry is still the 10 minutes that nobody asked for. */
    private boolean expiryIsDefault;

    /** Starts from JCache's defaults, with absolute expiry after 10 minutes unless a configuration file gives one. */
    public LarderConfiguration() {
        setExpiryPolicyFactory(DEFAULT_EXPIRY);
    }

    /**
     * Copies a configuration, with its expiry and, if it is a {@code LarderConfiguration}, with Larder's settings.
     *
     * @param standard the configuration to copy
     */
    public LarderConfiguration(CompleteConfiguration<K, V> standard) {
        super(standard);
        expiryIsDefault = isDefault(getExpiryPolicyFactory());
        if (standard instanceof LarderConfiguration<K, V> larder) {
            expiryIsDefault = larder.expiryIsDefault;
            maxEntries = larder.maxEntries;
            maxBytes = larder.maxBytes;
            weigher = larder.weigher;
            evictionEnabled = larder.evictionEnabled;
            ticker = larder.ticker;
            redis = larder.redis;
            evictionPolicy = larder.evictionPolicy;
            refreshAfter = larder.refreshAfter;
            loadTimeout = larder.loadTimeout;
            notFoundTimeout = larder.notFoundTimeout;
            entryTimeout = larder.entryTimeout;
            removalListener = larder.removalListener;
            disk = larder.disk;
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

    /** {@return whether an expiry was set} If not, a configuration file can replace the default of 10 minutes. */
    public boolean isExpirySet() {
        return !expiryIsDefault;
    }

    @SuppressWarnings("ReferenceEquality") // An equal policy that the application set is its choice.
    private static boolean isDefault(@Nullable Object expiryFactory) {
        return expiryFactory == DEFAULT_EXPIRY;
    }

    /**
     * Bounds the number of entries. Caches with no bound on entries or bytes share a memory budget, by default a third
     * of the maximum heap.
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
     * Chooses which entries a full cache evicts.
     *
     * @param evictionPolicy {@link EvictionPolicy#LRU} unless set
     * @return this configuration
     */
    public LarderConfiguration<K, V> setEvictionPolicy(EvictionPolicy evictionPolicy) {
        this.evictionPolicy = Arguments.present(evictionPolicy, "evictionPolicy");
        return this;
    }

    /** {@return how a full cache chooses what to evict} */
    public EvictionPolicy getEvictionPolicy() {
        return evictionPolicy == null ? EvictionPolicy.LRU : evictionPolicy;
    }

    /** {@return whether an eviction policy was set} If not, a configuration file can replace the default. */
    public boolean isEvictionPolicySet() {
        return evictionPolicy != null;
    }

    /**
     * Reloads entries before they expire. A read of an entry older than this starts one reload, while other readers get
     * the cached value. A failed reload keeps the entry until it expires, and is tried again.
     *
     * <p>{@code createCache} throws if entries always expire by this age, since nothing would ever be reloaded.
     *
     * @param refreshAfter the age since the last write or load, above zero
     * @return this configuration
     */
    public LarderConfiguration<K, V> setRefreshAfter(Duration refreshAfter) {
        this.refreshAfter = Arguments.positive(refreshAfter, "refreshAfter");
        return this;
    }

    /** {@return the age at which a read reloads an entry, if one is set} */
    public Optional<Duration> getRefreshAfter() {
        return Optional.ofNullable(refreshAfter);
    }

    /**
     * Limits how long a load keeps other readers of its key waiting. After that they start their own. The slow load is
     * not interrupted, and its caller still gets its result.
     *
     * @param loadTimeout above zero; 1 minute unless set
     * @return this configuration
     */
    public LarderConfiguration<K, V> setLoadTimeout(Duration loadTimeout) {
        this.loadTimeout = Arguments.positive(loadTimeout, "loadTimeout");
        return this;
    }

    /** {@return how long a load keeps other readers of its key waiting} */
    public Duration getLoadTimeout() {
        return loadTimeout == null ? DEFAULT_LOAD_TIMEOUT : loadTimeout;
    }

    /** {@return whether a load timeout was set} If not, a configuration file can replace the default. */
    public boolean isLoadTimeoutSet() {
        return loadTimeout != null;
    }

    /**
     * Remembers that the source had no value for a key, so that reads do not ask it again for a while. A write, remove
     * or clear ends that.
     *
     * @param notFoundTimeout how long to remember, above zero
     * @return this configuration
     */
    public LarderConfiguration<K, V> setNotFoundTimeout(Duration notFoundTimeout) {
        this.notFoundTimeout = Arguments.positive(notFoundTimeout, "notFoundTimeout");
        return this;
    }

    /** {@return how long a load that found nothing is remembered, if it is} */
    public Optional<Duration> getNotFoundTimeout() {
        return Optional.ofNullable(notFoundTimeout);
    }

    /**
     * Gives each value a timeout of its own.
     *
     * @param entryTimeout called for every load, and for every write that has no timeout of its own
     * @return this configuration
     */
    public LarderConfiguration<K, V> setEntryTimeout(EntryTimeout<K, V> entryTimeout) {
        this.entryTimeout = Arguments.present(entryTimeout, "entryTimeout");
        return this;
    }

    /** {@return what gives values their own timeouts, if anything does} */
    public Optional<EntryTimeout<K, V>> getEntryTimeout() {
        return Optional.ofNullable(entryTimeout);
    }

    /**
     * Sets the listener that hears of each value that leaves the cache. A cache on Redis cannot have one.
     *
     * @param removalListener called in the background, once for each value
     * @return this configuration
     */
    public LarderConfiguration<K, V> setRemovalListener(RemovalListener<K, V> removalListener) {
        this.removalListener = Arguments.present(removalListener, "removalListener");
        return this;
    }

    /** {@return the removal listener, if one is set} */
    public Optional<RemovalListener<K, V>> getRemovalListener() {
        return Optional.ofNullable(removalListener);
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

    /**
     * Keeps the values on disk, beyond the heap and across restarts. The cache's own bounds then say how much of that
     * is also kept in the heap. This needs {@code larder-disk}, and a cache that stores by value.
     *
     * @param disk the directory and its bound
     * @return this configuration
     */
    public LarderConfiguration<K, V> setDisk(DiskSettings disk) {
        this.disk = Arguments.present(disk, "disk");
        return this;
    }

    /** {@return the disk settings, if the cache has a disk tier} */
    public Optional<DiskSettings> getDisk() {
        return Optional.ofNullable(disk);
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
        expiryIsDefault = isDefault(factory);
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
                        && Objects.equals(redis, that.redis)
                        && getEvictionPolicy() == that.getEvictionPolicy()
                        && getLoadTimeout().equals(that.getLoadTimeout())
                        && Objects.equals(refreshAfter, that.refreshAfter)
                        && Objects.equals(notFoundTimeout, that.notFoundTimeout)
                        && Objects.equals(entryTimeout, that.entryTimeout)
                        && Objects.equals(removalListener, that.removalListener)
                        && Objects.equals(disk, that.disk));
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }
}
