package dev.larder.redis;

import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.internal.concurrent.Background;
import dev.larder.internal.encoding.Encoding;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.History;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Slots;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Space;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreContext;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Server;
import dev.larder.redis.connection.Servers;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.event.EventFeed;
import dev.larder.redis.local.LocalCache;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.EntryScan;
import dev.larder.redis.partition.KeyLocks;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.partition.ServerClocks;
import dev.larder.redis.partition.ServerMemory;
import dev.larder.redis.read.Census;
import dev.larder.redis.read.Hit;
import dev.larder.redis.read.OwnChanges;
import dev.larder.redis.read.ReadTerms;
import dev.larder.redis.read.RedisWalk;
import dev.larder.redis.read.RemoteReader;
import dev.larder.redis.write.Drops;
import dev.larder.redis.write.Holds;
import dev.larder.redis.write.Loads;
import dev.larder.redis.write.RedisHistory;
import dev.larder.redis.write.RedisSlots;
import dev.larder.redis.write.Renewals;
import dev.larder.redis.write.Sweeper;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The store of a cache that is shared on Redis, as one node sees it. It hands each call to the part that does the work. */
final class RedisStore extends Store implements Space {
    private static final long LOCK_POLL = TimeUnit.MILLISECONDS.toNanos(20);

    private final Partitions partitions;
    private final Encoding encoding;
    private final Copier copier;
    private final StoreObserver observer;
    private final ReadTerms plainRead;
    private final Chores chores;
    private final KeyLocks keyLocks = new KeyLocks();
    private final OwnChanges ownChanges = new OwnChanges();
    private final RemoteReader reader;
    private final Census census;
    private final @Nullable LocalCache local;
    private final EventFeed feed;
    private final Drops drops;
    private final Slots slots;
    private final Loads loads;
    private final RedisHistory history;
    private final Sweeper sweeper;
    private final List<Watcher> watchers = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Takes over the server, which it releases when it is closed. */
    RedisStore(StoreContext context, Server server, Encoding encoding, Copier copier) {
        LarderConfiguration<?, ?> configuration = context.configuration();
        RedisSettings settings = configuration.getRedis().orElseThrow();
        Lifetimes lifetimes = context.lifetimes();
        this.encoding = encoding;
        this.copier = copier;
        observer = context.observer();
        plainRead = ReadTerms.of(Touch.ACCESS, lifetimes.refreshAfter(), Snapshot.ANY_VERSION);
        partitions = new Partitions(
                server,
                settings.keyPrefix(),
                context.cacheName(),
                configuration.isEvictionEnabled(),
                lifetimes.atMost());
        chores = new Chores(context.cacheName(), context.loader());
        ServerMemory memory = new ServerMemory(partitions);
        EvictionCheck.run(context.cacheName(), memory, configuration.isEvictionEnabled(), chores);

        long node = Scripts.newToken();
        ServerClocks clocks = new ServerClocks();
        Renewals renewals = new Renewals(partitions, chores);
        LocalCacheSettings copies = settings.localCache();
        reader = new RemoteReader(partitions, clocks, lifetimes);
        census = new Census(partitions);
        local = copies == null
                ? null
                : new LocalCache(
                        partitions, reader, copies, context.heapStores().apply(copies.maxEntries()), chores);
        feed = new EventFeed(context, partitions, memory, keyLocks, chores, encoding, this::endCopies, node);
        drops = new Drops(partitions, chores, this::endCopies, this::endAllCopies);
        slots = new RedisSlots(context, partitions, encoding, keyLocks, feed, drops, renewals, this::endCopies, node);
        loads = new Loads(partitions, renewals, configuration.getLoadTimeout(), node);
        history = new RedisHistory(
                partitions,
                chores,
                copies == null || !copies.notifications() ? 0 : TimeUnit.NANOSECONDS.convert(copies.timeout()));
        sweeper = new Sweeper(partitions, clocks, chores, feed::isListening);

        watchers.addAll(List.of(feed, history, sweeper, new OutageCounter(observer)));
        if (local != null) {
            watchers.add(local);
        }
        watchers.forEach(server::addWatcher);
        Background.startTicking(chores);
    }

    private record OutageCounter(StoreObserver observer) implements Watcher {
        @Override
        public void changed(byte[] key) {}

        @Override
        public void lostTrack() {}

        @Override
        public void outageBegan() {
            observer.count(StoreObserver.Count.OUTAGE_BEGAN);
        }

        @Override
        public void outageEnded() {
            observer.count(StoreObserver.Count.OUTAGE_ENDED);
        }
    }

    /** Ends what this JVM has kept of an entry that may have changed. */
    private void endCopies(EntryId id) {
        ownChanges.changed(id);
        if (local != null) {
            local.end(id);
        }
    }

    private void endAllCopies() {
        ownChanges.cleared();
        if (local != null) {
            local.endAll();
        }
    }

    @Override
    public Copier copier() {
        return copier;
    }

    @Override
    public @Nullable Object read(Object key, boolean expires) {
        return read(key, plainRead);
    }

    @Override
    public @Nullable Object read(Object key, Touch touch, long maxAge, long leastVersion) {
        return read(key, ReadTerms.of(touch, maxAge, leastVersion));
    }

    private @Nullable Object read(Object key, ReadTerms terms) {
        EntryId id = encoding.idOf(key);
        drops.awaitDrop(id);
        Hit hit = findCopy(id, terms);
        if (hit == null) {
            hit = fetch(List.of(id), terms).get(id);
        }
        return hit == null ? null : hit.value();
    }

    @Override
    public @Nullable Object[] readAll(List<?> keys, Touch touch, long maxAge, long leastVersion) {
        ReadTerms terms = ReadTerms.of(touch, maxAge, leastVersion);
        List<EntryId> ids = keys.stream().map(encoding::idOf).toList();
        drops.awaitDrops(ids);
        @Nullable Object[] values = new Object[ids.size()];
        Set<EntryId> missing = new LinkedHashSet<>();
        for (int i = 0; i < values.length; i++) {
            Hit copy = findCopy(ids.get(i), terms);
            if (copy == null) {
                missing.add(ids.get(i));
            } else {
                values[i] = copy.value();
            }
        }
        Map<EntryId, Hit> hits = fetch(missing, terms);
        for (int i = 0; i < values.length; i++) {
            Hit hit = hits.get(ids.get(i));
            if (hit != null) {
                values[i] = hit.value();
            }
        }
        return values;
    }

    private @Nullable Hit findCopy(EntryId id, ReadTerms terms) {
        Hit copy = local == null ? null : local.find(id, terms);
        if (copy != null && terms.access()) {
            observer.count(StoreObserver.Count.LOCAL_HIT);
        }
        return copy;
    }

    /** Only an access makes a copy. */
    private Map<EntryId, Hit> fetch(Collection<EntryId> ids, ReadTerms terms) {
        return local != null && terms.access() ? local.fill(ids, terms) : reader.readValues(ids, terms);
    }

    @Override
    public @Nullable Snapshot snapshot(Object key, Touch touch) {
        EntryId id = encoding.idOf(key);
        drops.awaitDrop(id);
        ReadTerms terms = ReadTerms.any(touch);
        Hit hit = (local != null ? local.fill(List.of(id), terms) : reader.read(List.of(id), terms, false)).get(id);
        return hit == null ? null : hit.snapshot();
    }

    @Override
    public KeyState probe(Object key, Touch touch) {
        return keyLocks.isAnyLocked() && keyLocks.isLockedByCaller(encoding.idOf(key))
                ? KeyState.HELD_BY_CALLER
                : KeyState.UNKNOWN;
    }

    /** An entry whose key cannot be decoded any more is passed over. No caller could remove it, so it is dropped. */
    @Override
    public Walk walk(Touch touch) {
        drops.awaitAll();
        Consumer<EntryId> onUndecodableKey = touch == Touch.NONE ? drops::dropLater : id -> {};
        return new RedisWalk(EntryScan.ofValues(partitions), reader, encoding, ownChanges, touch, onUndecodableKey);
    }

    @Override
    public Runnable beginLoads(List<? extends Ticket> tickets, Touch touch, long maxAge, long leastVersion) {
        Map<EntryId, Ticket> byId = new LinkedHashMap<>();
        tickets.forEach(ticket -> byId.put(encoding.idOf(ticket.key), ticket));
        drops.awaitDrops(byId.keySet());
        return loads.begin(
                byId, maxAge, leastVersion, found -> fetch(found, ReadTerms.of(touch, maxAge, leastVersion)));
    }

    @Override
    public Slot hold(Object key) {
        return slots.hold(key);
    }

    @Override
    public List<Slot> holdAll(List<?> keys) {
        return slots.holdAll(keys);
    }

    @Override
    public void holdEach(List<?> keys, ObjIntConsumer<Slot> action) {
        slots.holdEach(keys, action);
    }

    @Override
    public @Nullable Object get(Slot slot) {
        return slots.get(slot);
    }

    @Override
    public long version(Slot slot) {
        return slots.version(slot);
    }

    @Override
    public long lease(Slot slot) {
        return slots.lease(slot);
    }

    @Override
    public long prepare(Slot slot, long weight, boolean changesSource) {
        return slots.prepare(slot, weight, changesSource);
    }

    @Override
    public void set(Slot slot, Object value, long weight, long ttl, boolean ownTimeout, long ticket, Cause cause) {
        slots.set(slot, value, weight, ttl, ownTimeout, ticket, cause);
    }

    @Override
    public boolean remove(Slot slot, long ticket, Cause cause) {
        return slots.remove(slot, ticket, cause);
    }

    @Override
    public void keep(Slot slot, Touch touch, @Nullable Cause cause) {
        slots.keep(slot, touch, cause);
    }

    @Override
    public void setTimeout(Slot slot, long ttl) {
        slots.setTimeout(slot, ttl);
    }

    @Override
    public long setLease(Slot slot, long length) {
        return slots.setLease(slot, length);
    }

    @Override
    public void release(Slot slot) {
        slots.release(slot);
    }

    @Override
    public void awaitLeaseEnd(Object key, long nanos) {
        Holds.pause(Math.min(nanos, LOCK_POLL));
    }

    @Override
    public void dropLater(@Nullable Object key) {
        try {
            if (key == null) {
                drops.clearLater();
            } else if (partitions.isEvictable()) {
                drops.dropLater(encoding.idOf(key));
            }
        } catch (StoreException refusedKey) {
            // No entry has a key that cannot be encoded.
        }
    }

    @Override
    public long clear(boolean items) {
        return drops.clear(items);
    }

    @Override
    public void setListening(boolean any, boolean synchronously) {
        feed.setListening(any && !closed.get());
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public Space space() {
        return this;
    }

    @Override
    public Usage usage() {
        return census.usage();
    }

    @Override
    public long entriesThatFit() {
        return 0;
    }

    @Override
    public void cleanUp() {
        drops.awaitAll();
        sweeper.sweepAll();
        feed.deliverAll();
    }

    @Override
    public void close(boolean destroy) {
        if (!closed.compareAndSet(false, true)) {
            return;
        }
        setListening(false, false);
        try {
            if (!destroy) {
                drops.awaitAll();
            }
        } catch (StoreException stillDown) {
            // What this node has remembered ends with it.
        }
        chores.stop();
        try {
            if (destroy) {
                drops.clear(true);
                partitions.callAll(partition -> partitions.addOwnKeys(Request.of(CommandType.DEL), partition));
                partitions.call(0, Request.of(CommandType.DEL).add(history.key()));
            }
        } finally {
            watchers.forEach(partitions.server()::removeWatcher);
            if (local != null) {
                local.close();
            }
            Servers.release(partitions.server());
        }
    }
}
