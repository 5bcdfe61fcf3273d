package dev.larder;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import javax.cache.Cache;
import javax.cache.CacheException;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * A JCache cache with Larder's added operations: loading, timeouts, versions, locks, staleness bounds and metrics.
 * Every cache that Larder creates is one, so cast it or call {@link Cache#unwrap}:
 *
 * <pre>{@code
 * var names = (LarderCache<String, String>) manager.createCache("names", configuration);
 * String name = names.get("ada", database::load);
 * }</pre>
 *
 * <p>These methods call the cache's writer and listeners, and count in its statistics, as JCache's own do. A timeout or
 * a lease of zero or less is an {@link IllegalArgumentException}, and a null argument a {@link NullPointerException}.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface LarderCache<K, V> extends Cache<K, V> {
    /**
     * Writes an entry with a lifetime of its own, which holds until the next plain write.
     *
     * @param key the key
     * @param value the value
     * @param timeout replaces the policy's duration; in a sliding cache the entry slides by it
     */
    void put(K key, V value, Duration timeout);

    /**
     * Writes an entry with a lifetime of its own, unless the key is present.
     *
     * @param key the key
     * @param value the value
     * @param timeout replaces the policy's duration
     * @return whether the key was absent
     */
    boolean putIfAbsent(K key, V value, Duration timeout);

    /**
     * Gives an entry a new timeout, counted from now. Its value, version and age stay as they are.
     *
     * @param key the key
     * @param timeout replaces the policy's duration
     * @return false for an absent key
     */
    boolean resetTimeout(K key, Duration timeout);

    /**
     * Reads an entry with its version, age and time left. This counts as a read, but never loads.
     *
     * @param key the key
     * @return the entry, or null if the key is absent
     */
    @Nullable
    LarderEntry<K, V> getEntry(K key);

    /**
     * Writes only if the entry has not been written since it had this version.
     *
     * @param key the key
     * @param version from {@link LarderEntry#version}
     * @param value the new value
     * @return whether the version matched
     */
    boolean replaceIfVersion(K key, long version, V value);

    /**
     * Removes only if the entry has not been written since it had this version.
     *
     * @param key the key
     * @param version from {@link LarderEntry#version}
     * @return whether the version matched
     */
    boolean removeIfVersion(K key, long version);

    /**
     * Locks a present key without waiting.
     *
     * @param key the key
     * @param lease the time after which the lock ends by itself
     * @return the lock, or null if the key is absent
     * @throws EntryLockedException if the key is locked
     */
    @Nullable
    EntryLock<V> getAndLock(K key, Duration lease);

    /**
     * Locks a key, present or not.
     *
     * @param key the key
     * @param lease the time after which the lock ends by itself
     * @param wait how long to wait for another lock to end; zero or more, in real time
     * @return the lock
     * @throws EntryLockedException if the wait runs out
     */
    EntryLock<V> lock(K key, Duration lease, Duration wait);

    /**
     * Reads a value, and asks the source after a miss. Concurrent misses share one call, and a write or remove during the
     * call keeps its result out of the cache. The source runs on this thread, also when the entry is due for a refresh.
     *
     * @param key the key
     * @param source gives the current value, or null if there is none
     * @return the value, or null if the source has none
     * @throws CacheLoaderException if the source throws after a miss
     */
    @Nullable
    V get(K key, Function<? super K, ? extends @Nullable V> source);

    /**
     * Reads a value that is younger than {@code maxStaleness}, from the cache or else from the read-through loader.
     *
     * @param key the key
     * @param maxStaleness from zero to 3,653 days
     * @return the value, or null if there is none that is young enough
     */
    @Nullable
    V get(K key, Duration maxStaleness);

    /**
     * {@return a view whose reads and writes follow the options}
     *
     * @param options staleness, consistency, session and bypass
     */
    CacheView<K, V> with(RequestOptions options);

    /** {@return a snapshot of the cache's metrics} */
    CacheMetrics metrics();

    /**
     * As {@link AsyncCache#get(Object, Function)}, for a source that needs this thread's context, such as its user or
     * tenant. The source is called on this thread or not at all. So on Redis or a disk this method blocks while it
     * looks the key up, and while another node loads the key. It never waits for the stage that the source returns.
     *
     * @param key the key
     * @param source starts to fetch the value, which is null if there is none
     * @return the value, or null if the source has none
     */
    CompletableFuture<@Nullable V> getStaged(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source);

    /** {@return this cache's reads and writes as futures} */
    AsyncCache<K, V> async();

    /**
     * Invalidates the cached pages of queries with a tag, in constant time. Once this returns, no node serves such a
     * page if its fetch began before the call. That covers pages that were cached with the tag, and pages that a query
     * with the tag reads.
     *
     * @param tag as given to {@link Query#withTags}
     */
    void invalidateQueries(String tag);

    /** Invalidates all cached query pages, with tags or without, and leaves the items alone. */
    void invalidateQueries();

    /**
     * Changes the bound on entries. The cache has shrunk to a smaller bound when this returns, unless eviction is off
     * or entries are locked.
     *
     * @param maxEntries at least 1
     * @throws CacheException for a cache on Redis, whose bound is the server's
     */
    void setMaxEntries(long maxEntries);

    /**
     * Changes the bound on bytes. It takes effect in the same way as {@link #setMaxEntries}.
     *
     * @param maxBytes at least 1
     * @throws CacheException for a cache on Redis, whose bound is the server's
     */
    void setMaxBytes(long maxBytes);

    /**
     * Removes the entries that have expired, and waits until all listeners have been told of every change so far. The
     * cache does this by itself in the background, so this is for tests that move a {@link Ticker} by hand.
     */
    void cleanUp();
}
