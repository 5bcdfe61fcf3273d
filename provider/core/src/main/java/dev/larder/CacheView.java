package dev.larder;

import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/**
 * A view of a cache whose reads and writes follow the same {@link RequestOptions}, from {@link LarderCache#with}. It is
 * safe to keep and to share between threads.
 *
 * <pre>{@code
 * var checkout = products.with(RequestOptions.defaults().withMaxStaleness(Duration.ofSeconds(10)));
 * Product product = checkout.get(id);
 * }</pre>
 *
 * <p>If a source throws, the caller gets a {@link CacheLoaderException}, and nothing is cached.
 *
 * @param <K> the type of keys
 * @param <V> the type of values
 */
public interface CacheView<K, V> {
    /**
     * Reads with the read-through loader, if there is one, as the source.
     *
     * @param key the key
     * @return the value, or null if there is none that the options allow
     */
    @Nullable
    V get(K key);

    /**
     * Reads with the function as the source. Concurrent misses share one call, and a write or remove during the call
     * keeps its result out of the cache.
     *
     * @param key the key
     * @param source gives the current value, or null if there is none
     * @return the value, or null if the source has none
     */
    @Nullable
    V get(K key, Function<? super K, ? extends @Nullable V> source);

    /**
     * Reads many keys, with one call of the read-through loader for those that the cache cannot serve.
     *
     * @param keys the keys
     * @return the keys that have a value
     */
    Map<K, V> getAll(Set<? extends K> keys);

    /**
     * Writes an entry.
     *
     * @param key the key
     * @param value the value
     */
    void put(K key, V value);

    /**
     * Writes many entries.
     *
     * @param entries the entries
     */
    void putAll(Map<? extends K, ? extends V> entries);

    /**
     * Removes an entry.
     *
     * @param key the key
     * @return whether the cache held it
     */
    boolean remove(K key);

    /**
     * Reads one page of a query's results.
     *
     * @param <R> the type of results
     * @param query the query
     * @param continuation null for the first page, else the previous page's {@link Page#continuation}
     * @param source asked if the cache cannot serve the page
     * @return the page
     */
    <R> Page<R> page(Query<R> query, @Nullable String continuation, QuerySource<R> source);

    /**
     * Reads all of a query's results, fetching pages as the stream needs them.
     *
     * @param <R> the type of results
     * @param query the query
     * @param source asked for the pages that the cache cannot serve
     * @return the results
     */
    <R> Stream<R> query(Query<R> query, QuerySource<R> source);
}
