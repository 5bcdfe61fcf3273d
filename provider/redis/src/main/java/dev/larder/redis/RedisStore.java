package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.internal.concurrent.Background;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.engine.Limits;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Walk;
import dev.larder.internal.support.Arguments;
import dev.larder.redis.connection.Servers;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The store of a cache that is shared on Redis, as one node sees it. */
final class RedisStore extends Store {
    private static final long SWEEP_PERIOD = TimeUnit.MILLISECONDS.toNanos(300);
    private static final long LOCK_POLL = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long EACH_TICK = 0;

    /** Marks this node's own events. */
    final long node = Holds.newToken();

    final Partitions partitions;
    final Encoding encoding;
    final Lifetimes lifetimes;
    final Holds holds;
    final Commits commits;
    final Stamps stamps;
    final Sweeper sweeper;

    /** A heap store that never has a value: its slots are this JVM's key locks, which report deadlocks. */
    final Store keyLocks;

    private final Copier copier;
    private final StoreObserver observer;
    private final RemoteReader reader;
    private final Census census;
    private final Chores chores;
    private final @Nullable LocalCache local;
    private final AtomicBoolean closed = new AtomicBoolean();

    @SuppressWarnings("ThreadLocalUsage") // Set only for the length of a call.
    private final ThreadLocal<@Nullable Pipeline> pipelines = new ThreadLocal<>();

    private volatile @Nullable EventFeed feed;

    RedisStore(
            String cacheName,
            Partitions partitions,
            Encoding encoding,
            Copier copier,
            LarderConfiguration<?, ?> configuration,
            ClassLoader loader,
            Lifetimes lifetimes,
            StoreObserver observer) {
        this.partitions = partitions;
        this.encoding = encoding;
        this.copier = copier;
        this.lifetimes = lifetimes;
        this.observer = observer;
        holds = new Holds(partitions);
        commits = new Commits(this, configuration.isWriteThrough() && configuration.getCacheWriterFactory() != null);
        stamps = new Stamps(partitions);
        sweeper = new Sweeper(partitions);
        reader = new RemoteReader(partitions, lifetimes);
        census = new Census(partitions);
        keyLocks = LocalStores.ofAtMost(cacheName, Limits.NONE);
        chores = new Chores(cacheName, loader);
        chores.every(SWEEP_PERIOD, () -> true, sweeper::sweep);
        chores.every(EACH_TICK, sweeper::isAdoptionWanted, sweeper::adoptEntries);
        chores.every(holds.renewalPeriod(), holds::hasAny, holds::renewAll);
        chores.every(EACH_TICK, () -> feed != null, this::pumpEvents);
        LocalCacheSettings localSettings =
                configuration.getRedis().orElseThrow().localCache();
        if (localSettings == null) {
            local = null;
        } else {
            local = new LocalCache(
                    partitions, localSettings, LocalStores.ofAtMost(cacheName, localSettings.maxEntries()));
            partitions.server.addWatcher(local);
            chores.every(Arguments.saturatedNanos(localSettings.pollInterval()), local::needsPolling, local::poll);
        }
        Background.startTicking(chores);
    }

    @Override
    public Copier copier() {
        return copier;
    }

    @Override
    public @Nullable Object read(Object key) {
        Hit hit = find(key, ReadTerms.PLAIN);
        return hit == null ? null : hit.value();
    }

    @Override
    public @Nullable Object read(Object key, long maxAge, long leastVersion) {
        Hit hit = find(key, new ReadTerms(maxAge, leastVersion, true));
        return hit == null ? null : hit.value();
    }

    @Override
    public @Nullable Object[] readAll(List<?> keys, long maxAge, long leastVersion) {
        ReadTerms terms = new ReadTerms(maxAge, leastVersion, true);
        List<EntryId> ids = keys.stream().map(encoding::idOf).toList();
        @Nullable Object[] values = new Object[ids.size()];
        Set<EntryId> missing = new LinkedHashSet<>();
        for (int i = 0; i < values.length; i++) {
            Hit copy = local == null ? null : local.find(ids.get(i), terms);
            if (copy == null) {
                missing.add(ids.get(i));
            } else {
                values[i] = copy.value();
            }
        }
        Map<EntryId, Hit> hits = fetch(missing, terms, false);
        for (int i = 0; i < values.length; i++) {
            Hit hit = hits.get(ids.get(i));
            if (hit != null) {
                values[i] = hit.value();
            }
        }
        return values;
    }

    /** A version is mostly read in order to write, so this asks the server even if there is a copy. */
    @Override
    public @Nullable Snapshot readEntry(Object key) {
        EntryId id = encoding.idOf(key);
        Hit hit = fetch(List.of(id), ReadTerms.PLAIN, true).get(id);
        return hit == null ? null : hit.snapshot();
    }

    @Override
    public Walk walk() {
        return new RedisWalk(keys(), key -> snapshotFromServer(key, ReadTerms.PLAIN));
    }

    @Override
    public @Nullable Snapshot peek(Object key) {
        return snapshotFromServer(key, ReadTerms.PEEK);
    }

    @Override
    public @Nullable Object[] peekAll(List<?> keys) {
        List<EntryId> ids = keys.stream().map(encoding::idOf).toList();
        Map<EntryId, Hit> hits = reader.readAll(new LinkedHashSet<>(ids), ReadTerms.PEEK, false);
        return ids.stream()
                .map(hits::get)
                .map(hit -> hit == null ? null : hit.value())
                .toArray();
    }

    private @Nullable Snapshot snapshotFromServer(Object key, ReadTerms terms) {
        EntryId id = encoding.idOf(key);
        Hit hit = reader.readAll(List.of(id), terms, true).get(id);
        if (hit == null || hit.timeLeft() == 0) {
            endLocalCopy(id);
        }
        return hit == null ? null : hit.snapshot();
    }

    @Override
    public boolean contains(Object key) {
        EntryId id = encoding.idOf(key);
        return (local != null && local.find(id, ReadTerms.PEEK) != null)
                || !reader.readAll(List.of(id), ReadTerms.PEEK, false).isEmpty();
    }

    private @Nullable Hit find(Object key, ReadTerms terms) {
        EntryId id = encoding.idOf(key);
        Hit copy = local == null ? null : local.find(id, terms);
        return copy != null ? copy : fetch(List.of(id), terms, false).get(id);
    }

    private Map<EntryId, Hit> fetch(Collection<EntryId> ids, ReadTerms terms, boolean withTimes) {
        return local == null
                ? reader.readAll(ids, terms, withTimes)
                : local.fill(ids, () -> reader.readAll(ids, terms, true));
    }

    void endLocalCopy(EntryId id) {
        if (local != null) {
            local.end(id);
        }
    }

    @Override
    public Slot hold(Object key) {
        return new RedisSlot(this, key, encoding.idOf(key));
    }

    @Override
    public boolean isHeldByCaller(Object key) {
        return keyLocks.isHeldByCaller(encoding.idOf(key));
    }

    @Override
    public List<Slot> holdAll(List<?> keys) {
        return BulkHold.takeAll(this, keys);
    }

    @Override
    public boolean holdsFasterTogether() {
        return true;
    }

    @Override
    public List<? extends @Nullable Slot> holdFree(List<?> keys) {
        return BulkHold.takeFree(this, keys);
    }

    @Override
    public void pipeline(Runnable work) {
        Pipeline outer = pipelines.get();
        Pipeline pipeline = new Pipeline(partitions, commits);
        pipelines.set(pipeline);
        try {
            pipeline.run(work);
        } finally {
            if (outer == null) {
                pipelines.remove();
            } else {
                pipelines.set(outer);
            }
        }
    }

    /** The pipeline that a commit may join. There is none while listeners must hear only what has been applied. */
    @Nullable
    Pipeline pipeline() {
        return feed == null ? pipelines.get() : null;
    }

    @Override
    public long beginLoad(Object key) {
        return beginLoads(List.of(key))[0];
    }

    @Override
    public long[] beginLoads(List<?> keys) {
        return stamps.beginLoads(keys.stream().map(encoding::idOf).toList());
    }

    @Override
    public long mark() {
        return stamps.mark();
    }

    @Override
    public void awaitLeaseEnd(Object key, long nanos) {
        Holds.pause(Math.min(nanos, LOCK_POLL));
    }

    @Override
    public Iterator<Object> keys() {
        return new KeyIterator(EntryScan.ofValues(partitions), reader, encoding);
    }

    @Override
    public void clear() {
        try {
            EntryScan.ofAll(partitions).forEachRemaining(ids -> partitions.runOn(ids, Scripts.CLEAR));
        } finally {
            if (local != null) {
                local.lostTrack();
            }
        }
    }

    /** The feed of other nodes' events, or null while this node has no listener. */
    @Nullable
    EventFeed feed() {
        return feed;
    }

    @Override
    public synchronized void setListening(boolean any, boolean synchronously) {
        EventFeed current = feed;
        if (any && current == null && !closed.get()) {
            EventFeed started = new EventFeed(this, observer);
            started.start();
            feed = started;
        } else if (!any && current != null) {
            feed = null;
            current.stop();
        }
    }

    private void pumpEvents() {
        EventFeed current = feed;
        if (current != null) {
            current.pump();
        }
    }

    @Override
    public Usage usage() {
        return census.usage();
    }

    @Override
    public void close(boolean destroy) {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        setListening(false, false);
        sweeper.stop();
        chores.stop();
        try {
            if (destroy) {
                clear();
                partitions.deleteCommonKeys();
            }
        } finally {
            if (local != null) {
                partitions.server.removeWatcher(local);
                local.close();
            }
            keyLocks.close(true);
            Servers.release(partitions.server);
        }
    }
}
