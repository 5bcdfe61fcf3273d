package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.LimitedExecutor;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.support.Causes;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import javax.cache.integration.CacheLoaderException;
import org.jspecify.annotations.Nullable;

/** Loads for callers that do not wait. It takes the same steps as {@link Loading}, and joins them with futures. */
public final class AsyncLoading {
    private static final int MOST_WORKERS = 256;

    /** A stage that has taken this many load timeouts is taken never to complete, and its load is forgotten. */
    private static final int TIMEOUTS_TO_FORGET = 10;

    /** For whatever could block an asynchronous caller. */
    public final Executor workers;

    private final Loading<?, ?> loading;

    private final ClassLoader classes;
    private final Chore timeouts;

    /** The loads that someone waits for without a thread, or that wait for a stage, and so need a look at the clock. */
    private final Set<Load> watched = ConcurrentHashMap.newKeySet();

    public AsyncLoading(Loading<?, ?> loading, ClassLoader classes) {
        this.loading = loading;
        this.classes = classes;

        workers = new LimitedExecutor(classes, MOST_WORKERS);
        timeouts = new Chore(loading.checks, 0, () -> !watched.isEmpty(), this::endTimedOutWaits);
    }

    /**
     * Hands over the stored form of each key that has a value. A stage's function is called on this thread, and so is the
     * store; a loader runs on a worker.
     *
     * @param keys copies that nobody else changes
     * @param inBulk whether the loader is asked through {@code loadAll}
     */
    public <K> CompletableFuture<Void> load(
            List<K> keys, Request request, boolean inBulk, BiConsumer<K, Object> found) {
        if (keys.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        Fetch fetch = new Fetch(loading, request);
        List<Load> loads = new ArrayList<>(keys.size());
        CompletableFuture<Void> ended;
        try {
            keys.forEach(key -> loads.add(fetch.add(key, false)));
            ended = request.source().kind == Source.Kind.STAGE
                    ? start(fetch, keys.get(0))
                    : startOnWorker(fetch, loads, inBulk ? null : keys.get(0));
        } catch (RuntimeException | Error failure) {
            fetch.end();
            throw failure;
        }
        List<CompletableFuture<?>> awaited = new ArrayList<>(List.of(ended));
        for (Load load : loads) {
            if (!load.fetch.equals(fetch)) {
                // What this caller goes on to do must not hold up a thread that loads for others.
                awaited.add(
                        load.fetch.request.source().kind == Source.Kind.STAGE
                                ? watch(load)
                                : watch(load).thenRunAsync(() -> {}, workers));
            }
        }
        return CompletableFuture.allOf(awaited.toArray(CompletableFuture<?>[]::new))
                .thenCompose(all -> retry(collect(keys, loads, fetch, found), request, inBulk, found));
    }

    /** Returns the keys whose loads ended without an answer. */
    private static <K> List<K> collect(List<K> keys, List<Load> loads, Fetch own, BiConsumer<K, Object> found) {
        List<K> unanswered = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Load load = loads.get(i);
            if (!load.hasResultFor(own)) {
                unanswered.add(keys.get(i));
            } else if (load.value() != null) {
                found.accept(keys.get(i), Objects.requireNonNull(load.value()));
            }
        }
        return unanswered;
    }

    private <K> CompletableFuture<Void> retry(
            List<K> keys, Request request, boolean inBulk, BiConsumer<K, Object> found) {
        if (keys.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return CompletableFuture.completedFuture(request)
                .thenComposeAsync(
                        same -> request.source().needsCallersThread
                                ? lookAgain(keys.get(0), request, found)
                                : load(keys, request, inBulk, found),
                        workers);
    }

    /** The function cannot run any more, because its caller's thread has moved on. */
    private <K> CompletableFuture<Void> lookAgain(K key, Request request, BiConsumer<K, Object> found) {
        loading.checks.checkOpen();
        Object stored = loading.lookAgain(key, request);
        NotFoundMarks marks = loading.results.marks;
        if (stored != null) {
            found.accept(key, stored);
        } else if (marks == null || !marks.covers(key, request.source(), request.freshness())) {
            throw new CacheLoaderException(loading.checks.about("could not load: the load that this call shared passed"
                    + " the load timeout, or ended without an answer. Call again to start a new one."));
        }
        return CompletableFuture.completedFuture(null);
    }

    /**
     * Runs a loader's fetch to its end.
     *
     * @param key the only key, or null to ask in bulk
     */
    private CompletableFuture<Void> startOnWorker(Fetch fetch, List<Load> loads, @Nullable Object key) {
        if (fetch.size() == 0) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> ended = new CompletableFuture<>();
        AtomicBoolean taken = new AtomicBoolean();
        Runnable once = () -> {
            if (taken.compareAndSet(false, true)) {
                fetch.thread = Waits.currentThread();
                finish(fetch, ended, () -> loading.run(fetch, key));
            }
        };
        AtomicBoolean jumped = new AtomicBoolean();
        Runnable jumpQueue = () -> {
            if (!taken.get() && jumped.compareAndSet(false, true)) {
                Background.execute(classes, once);
            }
        };
        fetch.thread = Waits.NOBODY;
        loads.stream().filter(load -> load.fetch.equals(fetch)).forEach(load -> load.jumpQueue = jumpQueue);
        workers.execute(once);
        return ended;
    }

    /** Runs the fetch of a stage to its end. */
    CompletableFuture<Void> start(Fetch fetch, Object key) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        startStage(fetch, key, ended);
        return ended;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The handler deals with every outcome.
    private void startStage(Fetch fetch, Object key, CompletableFuture<Void> ended) {
        try {
            List<Load> needed = fetch.begin();
            if (needed.isEmpty()) {
                finish(fetch, ended, () -> {});
                return;
            }
            Statistics.ReadCounts counts = loading.statistics.items;
            long start = loading.beforeCall(counts, 1);
            CompletionStage<?> stage = stageOf(fetch.request.source(), key);
            fetch.thread = Waits.NOBODY;
            stage.whenComplete((value, failure) -> {
                if (failure == null) {
                    counts.loadTime.stop(start, 1);
                    complete(fetch, needed.get(0), value, ended);
                } else {
                    fail(fetch, ended, loading.callFailed(Causes.unwrap(failure), 1));
                }
            });
            if (!ended.isDone()) {
                watch(needed.get(0));
            }
        } catch (RuntimeException | Error failure) {
            fail(fetch, ended, failure);
        }
    }

    private static CompletionStage<?> stageOf(Source source, Object key) {
        try {
            return (CompletionStage<?>) Objects.requireNonNull(
                    source.load(key), "The source gave null. For no value, give a stage that completes with null.");
        } catch (Exception failure) {
            return CompletableFuture.failedFuture(failure);
        }
    }

    /** The thread that completes a stage may be an I/O thread, so it stores the value only if that cannot block. */
    private void complete(Fetch fetch, Load load, @Nullable Object value, CompletableFuture<Void> ended) {
        try {
            loading.results.answer(load, value);
            if (loading.results.storeAtOnce(load)) {
                finish(fetch, ended, () -> {});
            } else {
                workers.execute(() -> {
                    fetch.thread = Waits.currentThread();
                    finish(fetch, ended, fetch::store);
                });
            }
        } catch (RuntimeException | Error failure) {
            fail(fetch, ended, failure);
        }
    }

    private void finish(Fetch fetch, CompletableFuture<Void> ended, Runnable lastStep) {
        try {
            lastStep.run();
            fetch.end();
            ended.complete(null);
        } catch (RuntimeException | Error failure) {
            fail(fetch, ended, failure);
        }
    }

    private void fail(Fetch fetch, CompletableFuture<Void> ended, Throwable thrown) {
        Throwable failure = thrown instanceof StoreException refused ? loading.checks.translate(refused) : thrown;
        try {
            if (failure instanceof RuntimeException shared) {
                fetch.fail(shared);
            }
            fetch.end();
        } finally {
            ended.completeExceptionally(failure);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Removing cannot fail.
    private CompletableFuture<Void> watch(Load load) {
        CompletableFuture<Void> finished = load.finished();
        if (watched.add(load)) {
            finished.thenRun(() -> {
                if (load.isDone()) {
                    watched.remove(load);
                }
            });
        }
        timeouts.start();
        return finished;
    }

    /** Once the cache is closed nothing looks at the clock any more, so that ends every wait. */
    private void endTimedOutWaits() {
        RunningLoads running = loading.running;
        for (Load load : List.copyOf(watched)) {
            long age = loading.checks.isClosed() ? Long.MAX_VALUE : running.ageOf(load);
            if (age >= running.loadTimeout) {
                load.endAsyncWaits(workers);
                if (load.isDone() || load.fetch.request.source().kind != Source.Kind.STAGE) {
                    watched.remove(load);
                } else if (age / TIMEOUTS_TO_FORGET >= running.loadTimeout) {
                    watched.remove(load);
                    workers.execute(() -> running.finish(load));
                }
            }
        }
    }
}
