package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.LimitedExecutor;
import dev.larder.internal.jcache.stats.Statistics;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.SparseLog;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Reloads entries that are older than {@code refresh-after}, one attempt at a time for each, and pauses after failures.
 *
 * <p>An attempt belongs to one version of an entry, so any write makes it irrelevant without having to find it.
 */
public final class Refresher {
    private static final int MOST_RUNNING = 64;
    private static final int MOST_WAITING = 16_384;
    private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long PURGE_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(2);

    /**
     * The latest try at a key's source.
     *
     * @param failures how often in a row the source has failed or hung
     * @param unended how many tries have begun since one last ended
     * @param nextAt when the next may begin
     */
    private record Attempt(long version, int failures, int unended, long nextAt) {}

    private final Loading<?, ?> loading;
    private final AsyncLoading async;
    private final Statistics statistics;
    private final long refreshAfter;
    private final ConcurrentMap<Object, Attempt> attempts = new ConcurrentHashMap<>();
    private final Executor workers;
    private final AtomicInteger waiting = new AtomicInteger();
    private final Chore purging;
    private final SparseLog log = new SparseLog();

    public Refresher(Loading<?, ?> loading, AsyncLoading async, long refreshAfter, ClassLoader classes) {
        this.loading = loading;
        this.async = async;
        this.refreshAfter = refreshAfter;
        statistics = loading.statistics;
        workers = new LimitedExecutor(classes, MOST_RUNNING);
        purging = new Chore(
                loading.checks,
                PURGE_PERIOD_NANOS,
                () -> !attempts.isEmpty() && !loading.checks.isClosed(),
                this::purge);
    }

    /** Whether the latest try at this entry's source failed. */
    public boolean isFailing(Object key, Snapshot entry) {
        Attempt last = lastAttempt(key, entry.version());
        return last != null && last.failures > 0;
    }

    /** Whether that try failed so recently that the source is to be left alone. */
    public boolean isPaused(Object key, Snapshot entry) {
        Attempt last = lastAttempt(key, entry.version());
        return last != null && last.failures > 0 && loading.clock.exact() < last.nextAt;
    }

    private @Nullable Attempt lastAttempt(Object key, long version) {
        Attempt last = attempts.get(key);
        return last != null && last.version >= version ? last : null;
    }

    public long failingKeys() {
        return attempts.values().stream().filter(last -> last.failures > 0).count();
    }

    /**
     * Reloads the entry on this thread, if that is due and nobody else is at it.
     *
     * @return the answered load, or null if the cached value is to be served
     */
    public @Nullable Load reloadNow(Object key, Snapshot entry, Source source) {
        return claim(key, entry) ? reload(key, entry.version(), source) : null;
    }

    /** As {@link #reloadNow}, for a source that nobody has to wait for. */
    @SuppressWarnings("FutureReturnValueIgnored") // The handler deals with every outcome.
    public void startReload(Object key, Snapshot entry, Source source) {
        if (waiting.get() >= MOST_WAITING || !claim(key, entry)) {
            return;
        }
        Object ownKey = loading.values.copyKey(key);
        long version = entry.version();
        if (source.kind == Source.Kind.STAGE) {
            Fetch fetch = new Fetch(loading, request(source));
            Load load = fetch.add(key, false);
            async.start(fetch, key).whenComplete((done, failure) -> conclude(ownKey, version, fetch, load, failure));
            return;
        }
        waiting.incrementAndGet();
        workers.execute(() -> {
            waiting.decrementAndGet();
            reload(ownKey, version, source);
        });
    }

    private Request request(Source source) {
        return new Request(Request.Purpose.REFRESH, source, Freshness.youngerThan(refreshAfter));
    }

    /**
     * A running attempt keeps others away until it has passed the load timeout, and then counts as failed. That time
     * doubles with each that hangs, or one hot key would take all the workers in the end.
     */
    private boolean claim(Object key, Snapshot entry) {
        if (entry.age() < refreshAfter) {
            return false;
        }
        Attempt last = attempts.get(key);
        boolean current = last != null && last.version >= entry.version();
        long now = loading.clock.exact();
        if (last != null && current && now < last.nextAt) {
            return false;
        }
        purging.start();
        int hung = last != null && current ? last.unended : 0;
        long patience = loading.running.loadTimeout;
        for (int i = 0; i < hung; i++) {
            patience = Clock.plus(patience, patience);
        }
        int failures = last != null && current ? last.failures + Math.min(hung, 1) : 0;
        Attempt next = new Attempt(entry.version(), failures, hung + 1, Clock.plus(now, patience));
        boolean claimed = last == null
                ? attempts.putIfAbsent(loading.values.copyKey(key), next) == null
                : attempts.replace(key, last, next);
        if (claimed && hung > 0) {
            warnOfFailure(new TimeoutException("The reload passed the load timeout. Give the source a timeout."));
            countFailure();
        }
        return claimed;
    }

    private @Nullable Load reload(Object key, long version, Source source) {
        Fetch fetch = new Fetch(loading, request(source));
        Load load = null;
        RuntimeException failure = null;
        try {
            load = fetch.add(key, false);
            // The entry may have gone while this waited for a worker.
            if (isCurrent(key, version)) {
                loading.run(fetch, key);
            }
        } catch (RuntimeException thrown) {
            failure = thrown;
        } catch (Error error) {
            conclude(key, version, fetch, load, error);
            throw error;
        } finally {
            fetch.end();
        }
        if (failure != null && source.kind != Source.Kind.LOADER && Load.stemsFromInterrupt(failure)) {
            // The failure reaches no caller, but the interrupt must.
            Thread.currentThread().interrupt();
        }
        return conclude(key, version, fetch, load, failure) ? load : null;
    }

    /** Tells whether the source answered. */
    private boolean conclude(Object key, long version, Fetch fetch, @Nullable Load load, @Nullable Throwable failure) {
        boolean answered = load != null && load.fetch.equals(fetch) && load.isAnswered();
        if (loading.checks.isClosed()) {
            return answered;
        }
        if (failure != null && !answered) {
            failed(key, version, failure);
            countFailure();
            return false;
        }
        if (failure != null) {
            log.warn(
                    () -> loading.checks.about(
                            "refreshed an entry, and then failed to store it or to tell its listeners."),
                    failure);
        }
        // The pause is for an entry that keeps its version, because it is locked or another node is reloading it.
        long nextAt = Clock.plus(loading.clock.exact(), pause(1));
        attempts.computeIfPresent(
                key,
                (same, last) ->
                        last.version > version ? last : new Attempt(version, answered ? 0 : last.failures, 0, nextAt));
        if (answered) {
            statistics.refreshes.increment();
        }
        return answered;
    }

    private void countFailure() {
        statistics.refreshFailures.increment();
        statistics.refreshes.increment();
    }

    private void warnOfFailure(Throwable failure) {
        log.warn(
                () -> loading.checks.about("could not reload an entry, and serves the value that it has until that"
                        + " expires. It tries the source again after a pause."),
                failure);
    }

    /** Notes that the source failed for an entry which is served all the same. */
    public void failed(Object key, long version, Throwable failure) {
        warnOfFailure(failure);
        purging.start();
        long now = loading.clock.exact();
        attempts.compute(loading.values.copyKey(key), (same, last) -> {
            int failures = last != null && last.version == version ? last.failures + 1 : 1;
            return last != null && last.version > version
                    ? last
                    : new Attempt(version, failures, 0, Clock.plus(now, pause(failures)));
        });
    }

    /** It doubles with each failure, and is cut by up to half at random, so that keys and nodes do not retry together. */
    private long pause(int failures) {
        long first = Math.min(FIRST_PAUSE_NANOS, refreshAfter);
        long full = Math.min(LONGEST_PAUSE_NANOS, first << Math.min(failures - 1, 30));
        return full - ThreadLocalRandom.current().nextLong(full / 2 + 1);
    }

    /** Forgets the attempts that no longer say anything. */
    public void purge() {
        long now = loading.clock.exact();
        attempts.forEach((key, last) -> {
            boolean over = last.failures == 0
                    ? now >= last.nextAt && (last.unended == 0 || !isCurrent(key, last.version))
                    : !isCurrent(key, last.version);
            if (over) {
                attempts.remove(key, last);
            }
        });
    }

    private boolean isCurrent(Object key, long version) {
        try {
            Snapshot entry = loading.store.snapshot(key, Touch.NONE);
            return entry != null && entry.version() == version;
        } catch (StoreException unknown) {
            return false;
        }
    }
}
