package dev.larder.internal.config.model;

import dev.larder.Codec;
import dev.larder.DiskSettings;
import dev.larder.EntryTimeout;
import dev.larder.EvictionPolicy;
import dev.larder.Expiry;
import dev.larder.RedisSettings;
import dev.larder.RemovalListener;
import dev.larder.Ticker;
import dev.larder.Weigher;
import dev.larder.internal.config.source.ConfigNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.cache.CacheException;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import javax.net.ssl.SSLContext;

/**
 * One thing that can be said about a cache or a manager. Every format is translated into these.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // It types the values in Layer.
public final class Setting<T> {
    public static final Setting<Long> MEMORY_BUDGET = new Setting<>();
    public static final Setting<Boolean> CREATE_MISSING_CACHES = new Setting<>();
    public static final Setting<Boolean> SEPARATE_MANAGERS = new Setting<>();

    public static final Setting<Class<?>> KEY_TYPE = new Setting<>();
    public static final Setting<Class<?>> VALUE_TYPE = new Setting<>();
    public static final Setting<Boolean> STORE_BY_VALUE = new Setting<>();

    /** Whether {@link #STORE_BY_VALUE} holds even if the code asks to store by reference, as Ehcache's copiers do. */
    public static final Setting<Boolean> COPIES_ALWAYS = new Setting<>();

    /** By the name of a value type, whether its caches copy. This counts unless {@link #STORE_BY_VALUE} is set. */
    public static final Setting<Map<String, Boolean>> TYPE_COPIERS = new Setting<>();

    /** Set where an Ehcache file names a custom serializer for the cache's keys or values, or for a type. */
    public static final Setting<Boolean> KEY_SERIALIZER = new Setting<>();

    public static final Setting<Boolean> VALUE_SERIALIZER = new Setting<>();
    public static final Setting<Map<Class<?>, ConfigNode>> TYPE_SERIALIZERS = new Setting<>();

    /** The error in a template, which is thrown only if a cache uses that template. */
    public static final Setting<CacheException> DEFERRED_ERROR = new Setting<>();

    public static final Setting<Boolean> STATISTICS = new Setting<>();
    public static final Setting<Boolean> MANAGEMENT = new Setting<>();
    public static final Setting<Boolean> READ_THROUGH = new Setting<>();
    public static final Setting<Boolean> WRITE_THROUGH = new Setting<>();
    public static final Setting<Factory<CacheLoader<Object, Object>>> LOADER = new Setting<>();
    public static final Setting<Factory<CacheWriter<Object, Object>>> WRITER = new Setting<>();
    public static final Setting<List<CacheEntryListenerConfiguration<Object, Object>>> LISTENERS = new Setting<>();
    public static final Setting<Factory<Ticker>> TICKER = new Setting<>();

    public static final Setting<Duration> REFRESH_AFTER = new Setting<>();

    /** Set where {@link #REFRESH_AFTER} comes from another provider's file, which allows one that never comes due. */
    public static final Setting<Boolean> REFRESH_FROM_PEER = new Setting<>();

    public static final Setting<Duration> LOAD_TIMEOUT = new Setting<>();
    public static final Setting<Duration> NOT_FOUND_TIMEOUT = new Setting<>();
    public static final Setting<Factory<EntryTimeout<Object, Object>>> ENTRY_TIMEOUT = new Setting<>();
    public static final Setting<Factory<RemovalListener<Object, Object>>> REMOVAL_LISTENER = new Setting<>();

    public static final Setting<Expiry.Kind> EXPIRY_KIND = new Setting<>();
    public static final Setting<Duration> EXPIRY_TIME = new Setting<>();
    public static final Setting<Duration> EXPIRY_MAX_AGE = new Setting<>();
    public static final Setting<Factory<? extends ExpiryPolicy>> EXPIRY_POLICY = new Setting<>();

    /** Set where another provider's file applies even if the code sets a policy. */
    public static final Setting<Precedence> EXPIRY_PRECEDENCE = new Setting<>();

    public static final List<Setting<?>> EXPIRY =
            List.of(EXPIRY_KIND, EXPIRY_TIME, EXPIRY_MAX_AGE, EXPIRY_POLICY, EXPIRY_PRECEDENCE);

    public static final Setting<Long> MAX_ENTRIES = new Setting<>();
    public static final Setting<Long> MAX_BYTES = new Setting<>();
    public static final Setting<Boolean> CAPPED_BY_BUDGET = new Setting<>();
    public static final Setting<Factory<Weigher<Object, Object>>> WEIGHER = new Setting<>();
    public static final Setting<Boolean> EVICTION = new Setting<>();
    public static final Setting<EvictionPolicy> EVICTION_POLICY = new Setting<>();
    public static final List<Setting<?>> BOUNDS = List.of(MAX_ENTRIES, MAX_BYTES, CAPPED_BY_BUDGET);

    /** Set for cache2k's caches, which have a bound that their file does not state. */
    public static final Setting<Boolean> UNSTATED_CAPACITY = new Setting<>();

    public static final Setting<Boolean> DISK = new Setting<>();
    public static final Setting<Path> DISK_DIRECTORY = new Setting<>();
    public static final Setting<Long> DISK_MAX_BYTES = new Setting<>();
    public static final Setting<Boolean> DISK_PERSISTENT = new Setting<>();
    public static final Setting<DiskSettings.Sync> DISK_SYNC = new Setting<>();

    public static final Setting<String> REDIS_URI = new Setting<>();
    public static final Setting<Duration> REDIS_TIMEOUT = new Setting<>();
    public static final Setting<List<String>> REDIS_PACKAGES = new Setting<>();
    public static final Setting<Factory<Codec>> REDIS_CODEC = new Setting<>();
    public static final Setting<String> REDIS_KEY_PREFIX = new Setting<>();
    public static final Setting<Boolean> REDIS_JSON = new Setting<>();
    public static final Setting<Factory<SSLContext>> REDIS_SSL_CONTEXT = new Setting<>();
    public static final Setting<Factory<RedisSettings.Credentials>> REDIS_CREDENTIALS = new Setting<>();
    public static final List<Setting<?>> REDIS = List.of(
            REDIS_URI,
            REDIS_TIMEOUT,
            REDIS_PACKAGES,
            REDIS_CODEC,
            REDIS_KEY_PREFIX,
            REDIS_JSON,
            REDIS_SSL_CONTEXT,
            REDIS_CREDENTIALS);

    /** Allowed on Redis besides {@link #REDIS_PACKAGES}. Only a framework sets this. */
    public static final Setting<List<String>> APPLICATION_PACKAGES = new Setting<>();

    public static final Setting<Boolean> LOCAL_CACHE = new Setting<>();
    public static final Setting<Long> LOCAL_MAX_ENTRIES = new Setting<>();
    public static final Setting<Duration> LOCAL_TIMEOUT = new Setting<>();
    public static final Setting<Boolean> LOCAL_NOTIFICATIONS = new Setting<>();
    public static final Setting<Duration> LOCAL_POLL_INTERVAL = new Setting<>();

    /** What a peer does when both its file and the code give an expiry. */
    public enum Precedence {
        FILE_WINS,
        BOTH_APPLY
    }

    private Setting() {}
}
