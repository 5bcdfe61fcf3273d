package dev.larder.internal.config;

import dev.larder.Codec;
import dev.larder.Expiry;
import dev.larder.Ticker;
import dev.larder.Weigher;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.configuration.Factory;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;

/**
 * One thing that can be said about a cache or a manager. Every format is translated into these.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // It types the values in Layer.
final class Setting<T> {
    static final Setting<Long> MEMORY_BUDGET = new Setting<>();
    static final Setting<Boolean> CREATE_MISSING_CACHES = new Setting<>();
    static final Setting<Boolean> SEPARATE_MANAGERS = new Setting<>();

    static final Setting<Class<?>> KEY_TYPE = new Setting<>();
    static final Setting<Class<?>> VALUE_TYPE = new Setting<>();
    static final Setting<Boolean> STORE_BY_VALUE = new Setting<>();

    /** The names of value types whose caches store by reference unless {@link #STORE_BY_VALUE} is set. */
    static final Setting<Set<String>> UNCOPIED_TYPES = new Setting<>();

    static final Setting<Boolean> STATISTICS = new Setting<>();
    static final Setting<Boolean> MANAGEMENT = new Setting<>();
    static final Setting<Boolean> READ_THROUGH = new Setting<>();
    static final Setting<Boolean> WRITE_THROUGH = new Setting<>();
    static final Setting<Factory<CacheLoader<Object, Object>>> LOADER = new Setting<>();
    static final Setting<Factory<CacheWriter<Object, Object>>> WRITER = new Setting<>();
    static final Setting<List<CacheEntryListenerConfiguration<Object, Object>>> LISTENERS = new Setting<>();
    static final Setting<Factory<Ticker>> TICKER = new Setting<>();

    static final Setting<Expiry.Kind> EXPIRY_KIND = new Setting<>();
    static final Setting<Duration> EXPIRY_TIME = new Setting<>();
    static final Setting<Factory<? extends ExpiryPolicy>> EXPIRY_POLICY = new Setting<>();

    /** Set where a peer's file has a say even if the code sets a policy. */
    static final Setting<Rivalry> EXPIRY_RIVALRY = new Setting<>();

    static final List<Setting<?>> EXPIRY = List.of(EXPIRY_KIND, EXPIRY_TIME, EXPIRY_POLICY, EXPIRY_RIVALRY);

    static final Setting<Long> MAX_ENTRIES = new Setting<>();
    static final Setting<Long> MAX_BYTES = new Setting<>();
    static final Setting<Boolean> CAPPED_BY_BUDGET = new Setting<>();
    static final Setting<Factory<Weigher<Object, Object>>> WEIGHER = new Setting<>();
    static final Setting<Boolean> EVICTION = new Setting<>();
    static final List<Setting<?>> BOUNDS = List.of(MAX_ENTRIES, MAX_BYTES, CAPPED_BY_BUDGET);

    static final Setting<String> REDIS_URI = new Setting<>();
    static final Setting<Duration> REDIS_TIMEOUT = new Setting<>();
    static final Setting<List<String>> REDIS_PACKAGES = new Setting<>();
    static final Setting<Factory<Codec>> REDIS_CODEC = new Setting<>();
    static final List<Setting<?>> REDIS = List.of(REDIS_URI, REDIS_TIMEOUT, REDIS_PACKAGES, REDIS_CODEC);

    static final Setting<Boolean> LOCAL_CACHE = new Setting<>();
    static final Setting<Long> LOCAL_MAX_ENTRIES = new Setting<>();
    static final Setting<Duration> LOCAL_TIMEOUT = new Setting<>();
    static final Setting<Boolean> LOCAL_NOTIFICATIONS = new Setting<>();
    static final Setting<Duration> LOCAL_POLL_INTERVAL = new Setting<>();

    /** What a peer does when both its file and the code give an expiry. */
    enum Rivalry {
        FILE_WINS,
        BOTH_APPLY
    }

    private Setting() {}
}
