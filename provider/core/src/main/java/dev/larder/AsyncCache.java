package dev.larder;

import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cache's reads and writes as futures, from {@link LarderCache#async}. No method blocks its caller.
 *
 * <pre>{@code
 * CompletableFuture<String> name = names.async().get("ada", client::fetchName);
 * }</pre>
 *
 * <p>A hit in the heap is a completed future. Concurrent misses of a key share one load, with blocking reads too, and a
 * failure is not cached. Cancelling a future affects no other caller. Calls for one key take effect in the order in
 * which they were made.
 *
 * <p>A method throws at once if an argument is null or of the wrong type, or if the cache is closed. Any other failure
 * completes the future exceptionally.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface AsyncCache<K, V> {
    /**
     * Reads a value. The read-through loader, if there is one, runs on a worker thread.
     *
     * @param key the key
     * @return the value, or null if there is none
     */
    CompletableFuture<@Nullable V> get(K key);

    /**
     * Reads a value, and asks the source after a miss or once the entry is due for a refresh.
     *
     * <p>In a heap cache the source is called on this thread. On Redis or a disk a miss is known only later, so it is
     * called on a worker thread, never on an I/O thread, and sees none of this thread's context. The same holds while an
     * earlier {@link #put} or {@link #remove} of the key is still running.
     *
     * @param key the key
     * @param source starts to fetch the value, which is null if there is none; it should not block
     * @return the value, or null if the source has none
     */
    CompletableFuture<@Nullable V> get(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source);

    /**
     * Reads many keys, with one call of the read-through loader for those that the cache cannot serve.
     *
     * @param keys the keys
     * @return the keys that have a value
     */
    CompletableFuture<Map<K, V>> getAll(Set<? extends K> keys);

    /**
     * Writes an entry. A cache that stores by value has copied both arguments when this returns.
     *
     * @param key the key
     * @param value the value
     * @return completes once the writer and the synchronous listeners have run
     */
    CompletableFuture<Void> put(K key, V value);

    /**
     * Removes an entry.
     *
     * @param key the key
     * @return whether the cache held it
     */
    CompletableFuture<Boolean> remove(K key);
}
