package dev.larder.redis.local;

import dev.larder.LocalCacheSettings;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.store.Walk;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.format.StoredRecord;
import dev.larder.redis.partition.Chores;
import dev.larder.redis.partition.Partitions;
import dev.larder.redis.partition.Scripts;
import dev.larder.redis.read.Hit;
import dev.larder.redis.read.ReadTerms;
import dev.larder.redis.read.RemoteReader;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's copies of a shared cache's entries, in LRU order.
 *
 * <p>Invariant: a copy is put in {@link #arriving} before its read is sent, and leaves there only after it is in
 * {@link #copies}. An invalidation looks in that order too, so it finds every copy whose read may have missed the change.
 * It only marks the copy as ended, because it runs on a network thread, which must not wait for a reader.
 */
public final class LocalCache implements Watcher {
    private static final long UNTRACKING_PERIOD = TimeUnit.SECONDS.toNanos(1);

    private static final class Copy {
        final EntryId id;
        final long generation;
        volatile boolean ended;
        volatile @Nullable Hit hit;

        Copy(EntryId id, long generation) {
            this.id = id;
            this.generation = generation;
        }

        void end() {
            ended = true;
            hit = null;
        }
    }

    private final Partitions partitions;
    private final RemoteReader reader;
    private final boolean notifications;
    private final long timeout;
    private final long pollInterval;
    private final Store copies;
    private final Map<EntryId, Copy> arriving = new ConcurrentHashMap<>();
    private final AtomicLong generation = new AtomicLong();

    /** The server tracks a key that was read until it is written, which for an absent key may be never. Its own lock. */
    private final Set<EntryId> trackedMisses = new HashSet<>();

    /** Keeps its copies in the given heap store, which is empty. */
    public LocalCache(
            Partitions partitions, RemoteReader reader, LocalCacheSettings settings, Store copies, Chores chores) {
        this.partitions = partitions;
        this.reader = reader;
        this.copies = copies;
        notifications = settings.notifications();
        timeout = TimeUnit.NANOSECONDS.convert(settings.timeout());
        pollInterval = TimeUnit.NANOSECONDS.convert(settings.pollInterval());
        chores.every(pollInterval, this::lacksPushes, this::poll);
        chores.every(UNTRACKING_PERIOD, () -> hasTrackedMisses(1), this::untrackMisses);
    }

    public @Nullable Hit find(EntryId id, ReadTerms terms) {
        Hit hit = hitOf((Copy) copies.read(id, true));
        return hit != null && hit.satisfies(terms) ? hit : null;
    }

    private @Nullable Hit hitOf(@Nullable Copy copy) {
        return copy == null || copy.ended || copy.generation != generation.get() ? null : copy.hit;
    }

    /** Reads these entries from the server, and keeps a copy of each hit that has not changed meanwhile. */
    public Map<EntryId, Hit> fill(Collection<EntryId> ids, ReadTerms terms) {
        List<Copy> expected = new ArrayList<>(ids.size());
        for (EntryId id : ids) {
            Copy copy = new Copy(id, generation.get());
            if (arriving.putIfAbsent(id, copy) == null) {
                expected.add(copy);
            }
        }
        try {
            Map<EntryId, Hit> hits = reader.read(ids, terms, notifications);
            // Without pushes, a copy is safe only if a poll will come before its timeout does.
            boolean keeps = !lacksPushes() || pollInterval < timeout;
            expected.forEach(copy -> keep(copy, keeps ? hits.get(copy.id) : null));
            if (hits.size() < ids.size() && notifications && !lacksPushes()) {
                noteMisses(ids, hits);
            }
            return hits;
        } finally {
            expected.forEach(copy -> arriving.remove(copy.id));
        }
    }

    private void keep(Copy copy, @Nullable Hit hit) {
        long ttl = hit == null || hit.record().isBeingWritten()
                ? 0
                : Math.min(hit.timeLeft(), timeout - (System.nanoTime() - hit.askedAt()));
        if (ttl <= 0 || copy.ended) {
            // The server may have just shown that an older copy is out of date.
            endKept(copy.id);
            return;
        }
        copy.hit = hit;
        Slot slot = copies.hold(copy.id);
        try {
            copies.set(slot, copy, 0, ttl, false, Ticket.NONE, Cause.WRITE);
        } finally {
            copies.release(slot);
        }
    }

    public void end(EntryId id) {
        Copy onItsWay = arriving.get(id);
        if (onItsWay != null) {
            onItsWay.end();
        }
        endKept(id);
    }

    private void endKept(EntryId id) {
        Copy kept = (Copy) copies.read(id, Touch.NONE, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
        if (kept != null) {
            kept.end();
        }
    }

    public void endAll() {
        generation.incrementAndGet();
    }

    @Override
    public void changed(byte[] key) {
        EntryId id = partitions.names().idIn(key);
        if (id != null) {
            end(id);
        }
    }

    @Override
    public void lostTrack() {
        endAll();
    }

    private boolean lacksPushes() {
        return notifications && !partitions.server().pushesChanges();
    }

    private void noteMisses(Collection<EntryId> ids, Map<EntryId, Hit> hits) {
        synchronized (trackedMisses) {
            ids.stream().filter(id -> !hits.containsKey(id)).forEach(trackedMisses::add);
        }
        if (hasTrackedMisses(Partitions.BATCH)) {
            untrackMisses();
        }
    }

    private boolean hasTrackedMisses(int least) {
        synchronized (trackedMisses) {
            return trackedMisses.size() >= least;
        }
    }

    /** It goes the way of the reads, so that they cannot outrun it. */
    private void untrackMisses() {
        List<EntryId> misses;
        synchronized (trackedMisses) {
            misses = List.copyOf(trackedMisses);
            trackedMisses.clear();
        }
        for (Partitions.Batch batch : partitions.batches(misses, Partitions.BATCH)) {
            partitions.sendAndForget(
                    batch.partition(), partitions.script(Scripts.UNTRACK, batch).tracked());
        }
    }

    /** Compares each copy with the header of its record. */
    private void poll() {
        List<Copy> some = new ArrayList<>();
        Walk walk = copies.walk(Touch.NONE);
        for (Snapshot kept = walk.next(); kept != null; kept = walk.next()) {
            some.add((Copy) kept.value());
            if (some.size() == Partitions.BATCH) {
                compare(some);
                some.clear();
            }
        }
        compare(some);
    }

    private void compare(List<Copy> some) {
        List<Copy> live = some.stream().filter(copy -> hitOf(copy) != null).toList();
        List<Partitions.Answer> answers = partitions.ask(
                partitions.batches(live.stream().map(copy -> copy.id).toList(), 1),
                batch -> partitions
                        .addEntries(Request.of(CommandType.GETRANGE), batch)
                        .addWords("0", Integer.toString(StoredRecord.HEADER_BYTES - 1)));
        for (int i = 0; i < live.size(); i++) {
            Hit hit = live.get(i).hit;
            Reply header = answers.get(i).reply();
            if (hit == null || header.isError() || !hit.record().hasHeader(header.bytes(0))) {
                live.get(i).end();
            }
        }
    }

    public void close() {
        endAll();
        untrackMisses();
        copies.close(true);
    }
}
