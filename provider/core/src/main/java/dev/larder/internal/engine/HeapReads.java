package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import org.jspecify.annotations.Nullable;

/** Reads, which take no lock and allocate nothing unless they meet an entry whose deadline has passed. */
final class HeapReads {
    private static final long AGE_NOT_READ = -1;

    private final Entries entries;
    private final Table table;
    private final Clock clock;
    private final Recency recency;
    private final boolean renews;
    private final Expirer expirer;

    HeapReads(Entries entries, Expirer expirer) {
        this.entries = entries;
        this.expirer = expirer;
        table = entries.table;
        clock = entries.clock;
        recency = entries.recency;
        renews = entries.renews;
    }

    @Nullable
    Object read(Object key) {
        // Every instruction counts here: with few enough, the processor overlaps the cache misses of successive reads.
        Table at = table;
        Node node = at.find(key, Table.hash(key));
        if (node == null) {
            return null;
        }
        boolean timed = at.hasTimedNodes();
        long deadline = timed ? node.deadline() : Node.NO_DEADLINE;
        Object value = node.value;
        if (value == null) {
            return null;
        }
        if (timed
                && (deadline != Node.NO_DEADLINE || renews)
                && !accessIfLive(node, deadline, clock.against(deadline))) {
            return readSlowly(node, Snapshot.ANY_AGE, Snapshot.ANY_VERSION);
        }
        recency.use(node);
        return value;
    }

    @Nullable
    Object read(Object key, long maxAge, long leastVersion) {
        Node node = table.find(key, Table.hash(key));
        if (node == null) {
            return null;
        }
        long stamp = node.stamp;
        long deadline = node.deadline();
        Object value = node.value;
        long now = clock.exact();
        if (value == null
                || !isUnchanged(node, stamp)
                || !Snapshot.satisfies(WriteStamps.age(stamp, now), stamp, maxAge, leastVersion)
                || !accessIfLive(node, deadline, now)) {
            return readSlowly(node, maxAge, leastVersion);
        }
        recency.use(node);
        return value;
    }

    private boolean accessIfLive(Node node, long deadline, long now) {
        return now < deadline && (!renews || entries.renew(node, deadline, now));
    }

    private @Nullable Object readSlowly(Node node, long maxAge, long leastVersion) {
        Snapshot entry = snapshot(node);
        return entry != null && entry.satisfies(maxAge, leastVersion)
                ? access(node, entry, true).value()
                : null;
    }

    @Nullable
    Snapshot readEntry(Object key) {
        Node node = table.find(key, Table.hash(key));
        Snapshot entry = node == null ? null : snapshot(node);
        return node == null || entry == null ? null : access(node, entry, true);
    }

    /** An iterator's look. Where no deadline needs the clock, the age is left to {@link #ageOf}. */
    @Nullable
    Snapshot visit(Node scanned) {
        // A node that has been replaced keeps a value that may be long outdated.
        Node node = scanned.isGone() ? table.find(scanned.key, Table.hash(scanned.key)) : scanned;
        if (node == null) {
            return null;
        }
        long stamp = node.stamp;
        long deadline = node.deadline();
        Object value = node.value;
        if (deadline == Node.NO_DEADLINE && !renews && value != null && isUnchanged(node, stamp)) {
            return new Snapshot(value, stamp, AGE_NOT_READ, Lifetimes.FOREVER);
        }
        Snapshot entry = snapshot(node);
        return entry == null ? null : access(node, entry, false);
    }

    long ageOf(Snapshot visited) {
        return visited.age() == AGE_NOT_READ ? WriteStamps.age(visited.version(), clock.exact()) : visited.age();
    }

    private static boolean isUnchanged(Node node, long stamp) {
        return stamp != Node.BEING_WRITTEN && stamp == node.stamp;
    }

    /** Applies a read to an entry that was just found live, and gives it with the time that it has left after that. */
    private Snapshot access(Node node, Snapshot entry, boolean use) {
        if (use) {
            recency.use(node);
        }
        if (!renews || entry.timeLeft() == 0) {
            return entry;
        }
        long now = WriteStamps.time(entry.version()) + entry.age();
        long deadline = node.deadline();
        if (now < deadline) {
            entries.renew(node, deadline, now);
        }
        return new Snapshot(entry.value(), entry.version(), entry.age(), timeLeft(node.deadline(), now));
    }

    @Nullable
    Snapshot peek(Object key) {
        Node node = table.find(key, Table.hash(key));
        return node == null ? null : snapshot(node);
    }

    boolean contains(Object key, boolean use) {
        Node node = table.find(key, Table.hash(key));
        if (node == null) {
            return false;
        }
        long deadline = node.deadline();
        boolean live = node.value != null
                && (deadline == Node.NO_DEADLINE || clock.against(deadline) < deadline || snapshot(node) != null);
        if (live && use) {
            recency.use(node);
        }
        return live;
    }

    private @Nullable Snapshot snapshot(Node node) {
        for (int attempt = 0; ; attempt++) {
            long stamp = node.stamp;
            long deadline = node.deadline();
            Object value = node.value;
            if (value == null) {
                return null;
            }
            long now = clock.exact();
            Leases.Lease lease = now < deadline ? null : entries.leases.of(node);
            if (!isUnchanged(node, stamp)) {
                SpinLock.pause(attempt);
            } else if (now < deadline || (lease != null && now < lease.end)) {
                return new Snapshot(value, stamp, WriteStamps.age(stamp, now), timeLeft(deadline, now));
            } else if (!settle(node, now)) {
                return null;
            }
        }
    }

    private static long timeLeft(long deadline, long now) {
        return deadline == Node.NO_DEADLINE ? Lifetimes.FOREVER : Math.max(0, deadline - now);
    }

    /**
     * Expires the node. A holder may have found the entry live and be about to write it, so this waits for the holder,
     * unless the holder in turn depends on this thread.
     */
    private boolean settle(Node node, long now) {
        if (!node.holdUnlessNeeded(Waits.currentThread())) {
            return false;
        }
        try {
            expirer.settle(node, now);
        } finally {
            entries.release(node);
        }
        expirer.awaitListeners(node);
        return true;
    }
}
