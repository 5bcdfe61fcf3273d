package dev.larder.internal.jcache;

import dev.larder.AsyncCache;
import dev.larder.internal.jcache.commit.ExpiryRules;
import dev.larder.internal.jcache.load.AsyncLoading;
import dev.larder.internal.jcache.load.Freshness;
import dev.larder.internal.jcache.load.Request;
import dev.larder.internal.jcache.load.Source;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Arguments;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A cache's operations as futures. Each runs on the caller's thread if it cannot block, and otherwise on a worker, in its
 * key's turn.
 */
final class AsyncView<K, V> implements AsyncCache<K, V> {
    private final CacheContext<K, V> context;
    private final Reads<K, V> reads;
    private final Writes<K, V> writes;
    private final AsyncLoading loading;

    private final Turns turns = new Turns();

    AsyncView(CacheContext<K, V> context, Reads<K, V> reads, Writes<K, V> writes) {
        this.context = context;
        this.reads = reads;
        this.writes = writes;
        loading = context.asyncLoading();
    }

    @Override
    public CompletableFuture<@Nullable V> get(K key) {
        if (!readsAtOnce(key)) {
            return getOnWorker(key, context.readThrough);
        }
        V value = reads.hit(key, true, false);
        return value != null ? CompletableFuture.<@Nullable V>completedFuture(value) : miss(key, context.readThrough);
    }

    @Override
    public CompletableFuture<@Nullable V> get(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
        return readsAtOnce(key)
                ? getOnThisThread(key, source)
                : getOnWorker(key, Source.ofStage(Arguments.present(source, "source"), false));
    }

    CompletableFuture<@Nullable V> getOnThisThread(
            K key, Function<? super K, ? extends CompletionStage<? extends @Nullable V>> source) {
        Arguments.present(source, "source");
        V value = reads.hit(key, true, false);
        return value != null
                ? CompletableFuture.<@Nullable V>completedFuture(value)
                : miss(key, Source.ofStage(source, true));
    }

    private boolean readsAtOnce(K key) {
        return context.onHeap && (key == null || !turns.hasWrite(key));
    }

    private CompletableFuture<@Nullable V> miss(K key, @Nullable Source source) {
        context.checks.checkOpen();
        Map<K, V> found = new HashMap<>(2);
        return only(found, attempt(() -> {
            List<K> own = List.of(context.values.copyKey(key));
            return load(reads.misses.sift(own, Freshness.ANY, source, found), source, false, found);
        }));
    }

    private CompletableFuture<@Nullable V> getOnWorker(K key, @Nullable Source source) {
        context.checks.checkKey(key);
        Map<K, V> found = new HashMap<>(2);
        return only(found, attempt(() -> readOnWorker(List.of(context.values.copyKey(key)), source, false, found)));
    }

    private CompletableFuture<@Nullable V> only(Map<K, V> found, CompletableFuture<Void> read) {
        return read.<@Nullable V>thenApply(
                done -> found.isEmpty() ? null : found.values().iterator().next());
    }

    @Override
    public CompletableFuture<Map<K, V>> getAll(Set<? extends K> keys) {
        List<K> own = context.checks.checkKeys(keys);
        Source loader = context.readThrough;
        Map<K, V> found = new HashMap<>();
        return attempt(() -> {
                    own.replaceAll(context.values::copyKey);
                    return own.stream().allMatch(this::readsAtOnce)
                            ? load(lookUp(own, loader, true, found), loader, true, found)
                            : readOnWorker(own, loader, true, found);
                })
                .thenApply(done -> found);
    }

    /** Only the look-up takes a turn, since no write waits for a load. Cancelling the result would lose that turn. */
    private CompletableFuture<Void> readOnWorker(
            List<K> keys, @Nullable Source source, boolean inBulk, Map<K, V> found) {
        CompletableFuture<Void> lookedUp = new CompletableFuture<>();
        Supplier<CompletableFuture<Void>> read = () -> {
            List<K> missing;
            try {
                missing = lookUp(keys, source, inBulk, found);
            } finally {
                lookedUp.complete(null);
            }
            return load(missing, source, inBulk, found);
        };
        return turns.read(keys.stream().map(context.values::copyKey).toList(), lookedUp)
                .thenComposeAsync(turn -> attempt(read), loading.workers);
    }

    /** Adds what the cache can serve to the map, and returns the keys that have to be loaded. */
    private List<K> lookUp(List<K> keys, @Nullable Source source, boolean inBulk, Map<K, V> found) {
        List<K> others = new ArrayList<>();
        if (inBulk && !context.onHeap) {
            context.checks.checkOpen();
            others.addAll(reads.hitAll(keys, Freshness.ANY, found));
        } else {
            for (K key : keys) {
                V value = reads.hit(key, source != null, false);
                if (value == null) {
                    others.add(key);
                } else {
                    found.put(key, value);
                }
            }
        }
        return others.isEmpty() ? others : reads.misses.sift(others, Freshness.ANY, source, found);
    }

    private CompletableFuture<Void> load(List<K> keys, @Nullable Source source, boolean inBulk, Map<K, V> found) {
        return source == null
                ? CompletableFuture.completedFuture(null)
                : loading.load(
                        keys,
                        Request.read(source, Freshness.ANY),
                        inBulk,
                        (key, stored) -> found.put(key, context.values.thaw(stored)));
    }

    private boolean writesAtOnce(K key) {
        return context.onHeap && !turns.hasAny(key);
    }

    @Override
    public CompletableFuture<Void> put(K key, V value) {
        context.checks.checkEntry(key, value);
        return attempt(() -> {
            if (writesAtOnce(key) && writes.putAtOnce(key, value)) {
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
            Boolean removed = writesAtOnce(key) ? writes.removeAtOnce(key) : null;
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
            ended.complete(null);
            outcome.whenComplete((changed, failure) -> {
                if (failure == null) {
                    result.complete(changed);
                } else {
                    result.completeExceptionally(failure);
                }
            });
        };
        turns.write(own, ended).thenRunAsync(task, loading.workers);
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
