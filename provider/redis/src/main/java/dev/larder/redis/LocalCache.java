package dev.larder.redis;

import dev.larder.LocalCacheSettings;
import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.support.Arguments;
import dev.larder.redis.connection.Call;
import dev.larder.redis.connection.Reply;
import dev.larder.redis.connection.Request;
import dev.larder.redis.connection.Watcher;
import dev.larder.redis.format.StoredRecord;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's copies of a shared cache's entries, in LRU order.
 *
 * <p>Invariant: from before its read is sent, a copy can be found by an invalidation, first in {@link #arriving} and
 * then in {@link #copies}, with an overlap. So a change that the read missed always ends the copy. Ending one copy or
 * all of them takes no lock, because network threads do it.
 */
final class LocalCache implements Watcher {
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
    private final LocalCacheSettings settings;
    private final long timeout;
    private final Store copies;
    private final Map<EntryId, Copy> arriving = new ConcurrentHashMap<>();
    private final AtomicLong generation = new AtomicLong();

    LocalCache(Partitions partitions, LocalCacheSettings settings, Store copies) {
        this.partitions = partitions;
        this.settings = settings;
        this.timeout = Arguments.saturatedNanos(settings.timeout());
        this.copies = copies;
    }

    @Nullable
    Hit find(EntryId id, ReadTerms terms) {
        Hit hit = hitOf((Copy) copies.read(id));
        return hit != null && hit.satisfies(terms) ? hit : null;
    }

    private @Nullable Hit hitOf(@Nullable Copy copy) {
        return copy == null || copy.ended || copy.generation != generation.get() ? null : copy.hit;
    }

    /** Runs a read of these entries, and keeps a copy of each hit that nothing overtook. */
    Map<EntryId, Hit> fill(Collection<EntryId> ids, Supplier<Map<EntryId, Hit>> read) {
        List<Copy> expected = new ArrayList<>(ids.size());
        for (EntryId id : ids) {
            Copy copy = new Copy(id, generation.get());
            if (arriving.putIfAbsent(id, copy) == null) {
                expected.add(copy);
            }
        }
        try {
            Map<EntryId, Hit> hits = read.get();
            for (Copy copy : expected) {
                keep(copy, hits.get(copy.id));
            }
            return hits;
        } finally {
            expected.forEach(copy -> arriving.remove(copy.id));
        }
    }

    private void keep(Copy copy, @Nullable Hit hit) {
        long life = hit == null ? 0 : Math.min(hit.timeLeft(), timeout - (System.nanoTime() - hit.askedAt()));
        if (life <= 0 || copy.ended) {
            // The server may have just shown that an older copy is out of date.
            endKept(copy.id);
            return;
        }
        copy.hit = hit;
        try (Slot slot = copies.hold(copy.id)) {
            slot.set(copy, 0, life, false);
        }
    }

    void end(EntryId id) {
        Copy onItsWay = arriving.get(id);
        if (onItsWay != null) {
            onItsWay.end();
        }
        endKept(id);
    }

    private void endKept(EntryId id) {
        Copy kept = peek(id);
        if (kept != null) {
            kept.end();
        }
    }

    private @Nullable Copy peek(EntryId id) {
        Snapshot kept = copies.peek(id);
        return kept == null ? null : (Copy) kept.value();
    }

    @Override
    public void changed(byte[] key) {
        EntryId id = partitions.names.idIn(key);
        if (id != null) {
            end(id);
        }
    }

    @Override
    public void lostTrack() {
        generation.incrementAndGet();
    }

    boolean needsPolling() {
        return settings.notifications() && !partitions.server.pushesChanges();
    }

    /** Compares each copy with the header of its record. */
    void poll() {
        String headerEnd = Integer.toString(StoredRecord.HEADER_BYTES - 1);
        for (Iterator<Object> ids = copies.keys(); ids.hasNext(); ) {
            List<Runnable> comparisons = new ArrayList<>();
            while (ids.hasNext() && comparisons.size() < Partitions.BATCH) {
                EntryId id = (EntryId) ids.next();
                Copy copy = peek(id);
                Hit hit = hitOf(copy);
                if (copy != null && hit != null) {
                    Request header = Request.of(CommandType.GETRANGE).add(partitions.names.ofEntry(id));
                    Call call = partitions.send(partitions.of(id), header.addWords("0", headerEnd));
                    comparisons.add(() -> endIfChanged(copy, hit, call.await()));
                }
            }
            comparisons.forEach(Runnable::run);
        }
    }

    private static void endIfChanged(Copy copy, Hit hit, Reply header) {
        if (header.isError() || !hit.record().hasHeader(header.bytes(0))) {
            copy.end();
        }
    }

    void close() {
        lostTrack();
        copies.close(true);
    }
}
