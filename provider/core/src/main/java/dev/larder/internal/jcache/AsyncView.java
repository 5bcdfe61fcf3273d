package dev.larder.internal.jcache;

import dev.larder.AsyncCache;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.AsyncLoading;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache's operations as futures. Each runs on the caller's thread if it cannot block, and otherwise on a worker, behind
 * the earlier writes of its key.
 */
final class AsyncView<K, V> implements AsyncCache<K, V> {
    private final CacheContext<K, V> context;
    private final Reads<K, V> reads;
    private final Writes<K, V> writes;
    private final AsyncLoading loading;

    /** For each key with a write on a worker, the end of the latest. These futures never fail. */
    private final ConcurrentMap<K, CompletableFuture<?>> lastWrites = new ConcurrentHashMap<>();

    /** Spares a hit the look at that map. */
    private volatile boolean everQueued;

    AsyncView(CacheContext<K, V> context, Reads<K, V> reads, Writes<K, V> writes) {
        this.context = context;
        this.reads = reads;
        this.writes = writes;
        loading = context.asyncLoading();
    }

    @Override
    public CompletableFuture<@Nullable V> get(K key) {
        V value = hitAtOnce(key);
        return value != null ? CompletableFuture.<@Nullable V>completedFuture(value) : read(key, context.readThrough);
    }

    @Override
    public CompletableFuture<@Nullable V> get(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
        Arguments.present(source, "source");
        V value = hitAtOnce(key);
        return value != null
                ? CompletableFuture.<@Nullable V>completedFuture(value)
                : read(key, Source.ofStage(source, context.onHeap));
    }

    CompletableFuture<@Nullable V> getOnThisThread(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
        Arguments.present(source, "source");
        V value = reads.hit(key, true);
        return value != null
                ? CompletableFuture.<@Nullable V>completedFuture(value)
                : this.<@Nullable V>attempt(() -> miss(context.values.copyKey(key), Source.ofStage(source, true)));
    }

    private @Nullable V hitAtOnce(K key) {
        return isImmediate(key) ? reads.hit(key, true) : null;
    }

    private boolean isImmediate(K key) {
        return context.onHeap && (!everQueued || key == null || !lastWrites.containsKey(key));
    }

    private CompletableFuture<@Nullable V> read(K key, @Nullable Source source) {
        context.checks.checkKey(key);
        return this.<@Nullable V>attempt(() -> {
            K own = context.values.copyKey(key);
            return this.<@Nullable V>afterWrites(List.of(own), () -> {
                V value = reads.hit(own, source != null);
                return value != null ? CompletableFuture.<@Nullable V>completedFuture(value) : miss(own, source);
            });
        });
    }

    private CompletableFuture<@Nullable V> miss(K key, @Nullable Source source) {
        Map<K, V> found = new HashMap<>(2);
        return serve(List.of(key), source, false, found)
                .<@Nullable V>thenApply(done ->
                        found.isEmpty() ? null : found.values().iterator().next());
    }

    @Override
    public CompletableFuture<Map<K, V>> getAll(Set<? extends K> keys) {
        List<K> own = context.checks.checkKeys(keys);
        Map<K, V> found = new HashMap<>();
        return attempt(() -> {
            own.replaceAll(context.values::copyKey);
            return afterWrites(
                            own, () -> serve(reads.hitAll(own, Freshness.ANY, found), context.readThrough, true, found))
                    .thenApply(done -> found);
        });
    }

    private CompletableFuture<Void> serve(List<K> keys, @Nullable Source source, boolean inBulk, Map<K, V> found) {
        List<K> missing = reads.misses.sift(keys, Freshness.ANY, source, found);
        return source == null
                ? CompletableFuture.completedFuture(null)
                : loading.load(
                        missing,
                        Request.read(source, Freshness.ANY),
                        inBulk,
                        (key, stored) -> found.put(key, context.values.thaw(stored)));
    }

    private <T extends @Nullable Object> CompletableFuture<T> afterWrites(
            List<K> keys, Supplier<CompletableFuture<T>> read) {
        if (keys.stream().allMatch(this::isImmediate)) {
            return read.get();
        }
        return CompletableFuture.allOf(keys.stream()
                        .map(lastWrites::get)
                        .filter(Objects::nonNull)
                        .toArray(CompletableFuture<?>[]::new))
                .<T>thenComposeAsync(written -> this.<T>attempt(read), loading.workers);
    }

    @Override
    public CompletableFuture<Void> put(K key, V value) {
        context.checks.checkEntry(key, value);
        return attempt(() -> {
            if (isImmediate(key) && writes.putAtOnce(key, value)) {
                return CompletableFuture.completedFuture(null);
            }
            V own = context.values.thaw(context.values.freeze(value));
            return enqueue(key, ownKey -> {
                        writes.put(ownKey, own, ExpiryRules.BY_POLICY);
                        return true;
                    })
                    .thenRun(() -> {});
        });
    }

    @Override
    public CompletableFuture<Boolean> remove(K key) {
        context.checks.checkKey(key);
        return attempt(() -> {
            Boolean removed = isImmediate(key) ? writes.removeAtOnce(key) : null;
            return removed != null ? CompletableFuture.completedFuture(removed) : enqueue(key, writes::remove);
        });
    }

    /** The caller's future is not the one that later calls wait for, so cancelling it changes nothing. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task completes both futures, whatever happens.
    private CompletableFuture<Boolean> enqueue(K key, Predicate<K> write) {
        K own = context.values.copyKey(key);
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Runnable task = () -> {
            CompletableFuture<Boolean> outcome = attempt(() -> {
                context.checks.checkOpen();
                return CompletableFuture.completedFuture(write.test(context.values.copyKey(own)));
            });
            lastWrites.remove(own, ended);
            ended.complete(null);
            outcome.whenComplete((changed, failure) -> {
                if (failure == null) {
                    result.complete(changed);
                } else {
                    result.completeExceptionally(failure);
                }
            });
        };
        everQueued = true;
        CompletableFuture<?> earlier = lastWrites.put(own, ended);
        (earlier != null ? earlier : CompletableFuture.completedFuture(true)).thenRunAsync(task, loading.workers);
        return result;
    }

    private <T extends @Nullable Object> CompletableFuture<T> attempt(Supplier<CompletableFuture<T>> work) {
        try {
            return work.get();
        } catch (StoreException failure) {
            return CompletableFuture.<T>failedFuture(context.checks.translate(failure));
        } catch (RuntimeException | Error failure) {
            return CompletableFuture.<T>failedFuture(failure);
        }
    }
}
