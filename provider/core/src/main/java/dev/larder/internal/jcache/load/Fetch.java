package dev.larder.internal.jcache.load;

import dev.larder.internal.concurrent.WaitException;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.NotFoundKey;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * One call of a source, for the keys that nobody else is loading. Its steps are {@link #add}, {@link #begin},
 * the call itself, {@link #store} or {@link #fail}, and {@link #end}. They follow each other, but need not run on one thread.
 */
final class Fetch {
    private static final long FIRST_PAUSE_NANOS = 1_000_000;
    private static final long LONGEST_PAUSE_NANOS = 50_000_000;

    final Request request;
    final long startedAt;

    /** The thread that those who wait for these loads depend on. */
    int thread = Waits.currentThread();

    private final Loading<?, ?> loading;
    private List<Load> loads = List.of();

    /** The loads that the source has to be asked for. */
    private List<Load> needed = List.of();

    private @Nullable Runnable endInStore;

    Fetch(Loading<?, ?> loading, Request request) {
        this.loading = loading;
        this.request = request;
        startedAt = loading.clock.lagging();
    }

    int size() {
        return loads.size();
    }

    /**
     * Returns the key's load: a running one to share, or else a new one of this fetch.
     *
     * @param alone whether the key must be loaded without the cache, because waiting for others could deadlock
     */
    Load add(Object key, boolean alone) {
        Load own = new Load(loading.values.copyKey(key), this);
        // Inside a callback for the key nothing can be stored, and another thread's load would wait for this one.
        Load load = alone || loading.isHeldByCaller(key) ? own : loading.running.startOrJoin(own);
        if (!load.fetch.equals(this) && load.isRunningOnThisThread()) {
            if (!request.source().mayAskForItsOwnKey()) {
                throw new CacheException(loading.checks.about(
                        "cannot read a key from inside the loader that is loading it. Let the loader ask its source."));
            }
            own.listed = false;
            load = own;
        }
        if (load.equals(own)) {
            include(own);
        }
        return load;
    }

    private void include(Load load) {
        if (loads.isEmpty()) {
            loads = List.of(load);
            return;
        }
        if (loads.size() == 1) {
            loads = new ArrayList<>(loads);
        }
        loads.add(load);
    }

    /**
     * Gets the loads' tickets, and returns the loads that need the source. The others end here: the cache has their value
     * by now, or another node is loading them. If that is so for all of them, this waits for that node first.
     */
    List<Load> begin() {
        if (loads.isEmpty()) {
            return loads;
        }
        takeTickets();
        boolean leavesToOthers = false;
        for (Load load : loads) {
            if (isLoadingElsewhere(load)) {
                // A source that waited for another node could be what that node is waiting for.
                leavesToOthers = !loading.running.isNested(this);
                break;
            }
        }
        for (long pause = FIRST_PAUSE_NANOS;
                leavesToOthers
                        && request.purpose() != Request.Purpose.REFRESH
                        && loads.stream().allMatch(Fetch::isLoadingElsewhere);
                pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS)) {
            endInStore();
            try {
                Waits.awaitAtMost(this, loading.checks::isClosed, pause);
            } catch (WaitException ended) {
                throw StoreException.of(ended);
            }
            loading.checks.checkOpen();
            takeTickets();
        }
        needed = loads;
        for (int i = 0; i < loads.size(); i++) {
            Load load = loads.get(i);
            if (load.found != null || load.marked || (leavesToOthers && isLoadingElsewhere(load))) {
                loading.running.finish(load);
                needed = List.of();
            }
        }
        if (needed.isEmpty()) {
            needed = loads.stream().filter(load -> !load.isDone()).toList();
        }
        return needed;
    }

    private static boolean isLoadingElsewhere(Load load) {
        return load.version == Ticket.LOADING_ELSEWHERE && load.found == null && !load.marked && load.listed;
    }

    private void takeTickets() {
        try {
            endInStore = loading.store.beginLoads(tickets(), request.touch(), request.maxAge(), request.leastVersion());
            List<Ticket> unusable = judgeFinds();
            if (!unusable.isEmpty()) {
                Runnable first = endInStore;
                Runnable second = loading.store.beginLoads(unusable, Touch.NONE, 0, Snapshot.ANY_VERSION);
                endInStore = () -> {
                    first.run();
                    second.run();
                };
            }
        } catch (StoreException thrown) {
            RuntimeException failure = loading.checks.translate(thrown);
            if (!request.toleratesFailureToStore(failure)) {
                throw failure;
            }
            if (thrown.isUnavailable()) {
                loading.statistics.fallbackLoads.add(loads.size());
            }
            for (Load load : loads) {
                load.version = Ticket.NONE;
                load.found = null;
                load.mark = null;
            }
        }
    }

    private List<? extends Ticket> tickets() {
        if (loading.results.marks == null
                || request.purpose() == Request.Purpose.FILL
                || request.source().kind == Source.Kind.QUERY) {
            return loads;
        }
        List<Ticket> tickets = new ArrayList<>(loads);
        for (Load load : loads) {
            load.mark = new Ticket(new NotFoundKey(load.key));
            tickets.add(load.mark);
        }
        return tickets;
    }

    /** Returns the tickets that found what this fetch cannot use: an undecodable value, or another source's mark. */
    private List<Ticket> judgeFinds() {
        List<Ticket> unusable = List.of();
        for (int i = 0; i < loads.size(); i++) {
            Load load = loads.get(i);
            Ticket refused = null;
            if (load.found != null) {
                refused = loading.values.isDecodable(load.found) ? null : load;
            } else if (load.mark != null && load.mark.found != null) {
                load.marked = request.purpose() == Request.Purpose.READ
                        && Objects.requireNonNull(loading.results.marks).stops(load.mark.found, request.source());
                refused = load.marked ? null : load.mark;
            }
            if (refused != null) {
                refused.found = null;
                unusable = unusable.isEmpty() ? new ArrayList<>() : unusable;
                unusable.add(refused);
            }
        }
        return unusable;
    }

    /** Stores the answers. Those of a batch are published first, so that one held key holds up no other key's readers. */
    void store() {
        if (needed.size() == 1) {
            loading.results.store(needed.get(0));
        } else if (!needed.isEmpty()) {
            needed.forEach(Load::publish);
            loading.results.storeAll(needed, request);
        }
    }

    void fail(RuntimeException failure) {
        loads.forEach(load -> load.fail(failure));
    }

    /** Ends every load, however far it came. Calling it again is harmless. */
    void end() {
        try {
            for (int i = 0; i < loads.size(); i++) {
                loading.running.finish(loads.get(i));
            }
            for (int i = 0; i < needed.size(); i++) {
                loading.results.accountFor(needed.get(i));
            }
        } finally {
            endInStore();
        }
    }

    private void endInStore() {
        Runnable end = endInStore;
        endInStore = null;
        if (end != null) {
            end.run();
        }
    }
}
