package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.engine.eviction.Policy;
import dev.larder.internal.engine.expiry.Leases;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.engine.table.WriteStamps;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Snapshot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.StackHeadroom;
import org.jspecify.annotations.Nullable;

/** Reads, which take no lock and allocate nothing unless they meet an entry whose deadline has passed. */
final class HeapReads {
    private final Entries entries;
    private final Table table;
    private final Clock clock;
    private final Policy policy;
    private final boolean renews;
    private final long refreshAfter;
    private final Expirer expirer;

    HeapReads(Entries entries, Expirer expirer, long refreshAfter) {
        this.entries = entries;
        this.expirer = expirer;
        table = entries.table;
        clock = entries.clock;
        policy = entries.policy;
        renews = entries.renews;
        this.refreshAfter = refreshAfter;
    }

    /** Without {@code expires} an expired entry is left where it is, so the read neither waits nor runs a listener. */
    @Nullable
    Object read(Object key, boolean expires) {
        // Every instruction counts here: with few enough, the processor overlaps the cache misses of successive reads.
        Table at = table;
        Node node = at.find(key);
        if (node == null) {
            return null;
        }
        // A cache that refreshes makes timed nodes from the start.
        boolean timed = at.hasTimedNodes();
        long deadline = timed ? node.deadline() : Node.NO_DEADLINE;
        Object value = node.value;
        if (value == null) {
            return null;
        }
        if (timed && (deadline != Node.NO_DEADLINE || renews || refreshAfter != Lifetimes.FOREVER)) {
            // Refreshing a moment late is harmless, so an entry without a deadline is spared the exact clock.
            long now = deadline != Node.NO_DEADLINE || renews ? clock.against(deadline) : clock.lagging();
            if ((refreshAfter != Lifetimes.FOREVER && WriteStamps.age(node.heldStamp(), now) >= refreshAfter)
                    || !touchIfLive(node, deadline, now)) {
                return expires || !isExpired(node)
                        ? readSlowly(node, Touch.ACCESS, refreshAfter, Snapshot.ANY_VERSION)
                        : null;
            }
        }
        policy.onUse(node);
        return value;
    }

    private boolean isExpired(Node node) {
        long deadline = node.deadline();
        if (deadline == Node.NO_DEADLINE || clock.against(deadline) < deadline) {
            return false;
        }
        Leases.Lease lease = entries.leases.of(node);
        return lease == null || clock.exact() >= lease.end;
    }

    private boolean touchIfLive(Node node, long deadline, long now) {
        return now < deadline && (!renews || entries.deadlines.renew(node, deadline, now));
    }

    @Nullable
    Object read(Object key, Touch touch, long maxAge, long leastVersion) {
        Node node = table.find(key);
        if (node == null) {
            return null;
        }
        long stamp = node.stamp;
        long deadline = node.deadline();
        Object value = node.value;
        if (value == null) {
            return null;
        }
        boolean needsNoClock = deadline == Node.NO_DEADLINE && (touch != Touch.ACCESS || !renews);
        long now = maxAge != Snapshot.ANY_AGE ? clock.exact() : needsNoClock ? 0 : clock.against(deadline);
        if (!isUnchanged(node, stamp)
                || !Snapshot.satisfies(WriteStamps.age(stamp, now), stamp, maxAge, leastVersion)
                || !(touch == Touch.ACCESS ? touchIfLive(node, deadline, now) : now < deadline)) {
            return touch == Touch.USE && isExpired(node) ? null : readSlowly(node, touch, maxAge, leastVersion);
        }
        if (touch != Touch.NONE) {
            policy.onUse(node);
        }
        return value;
    }

    private @Nullable Object readSlowly(Node node, Touch touch, long maxAge, long leastVersion) {
        Snapshot entry = snapshot(node);
        return entry != null && entry.satisfies(maxAge, leastVersion)
                ? touch(node, entry, touch).value()
                : null;
    }

    @Nullable
    Snapshot snapshot(Object key, Touch touch) {
        Node node = table.find(key);
        Snapshot entry = node == null ? null : snapshot(node);
        return node == null || entry == null ? null : touch(node, entry, touch);
    }

    Store.KeyState probe(Object key, Touch touch) {
        int hash = table.hash(key);
        Node node = table.find(key, hash);
        if (node == null) {
            Node detached = table.findDetached(key, hash);
            return detached != null && detached.holder() == Waits.currentThread()
                    ? Store.KeyState.HELD_BY_CALLER
                    : Store.KeyState.VACANT;
        }
        if (node.holder() == Waits.currentThread()) {
            return Store.KeyState.HELD_BY_CALLER;
        }
        long deadline = node.deadline();
        if (node.value == null || (deadline != Node.NO_DEADLINE && clock.against(deadline) >= deadline)) {
            return isExpired(node) ? Store.KeyState.EXPIRED : Store.KeyState.UNKNOWN;
        }
        if (touch != Touch.NONE) {
            policy.onUse(node);
        }
        return Store.KeyState.PRESENT;
    }

    /** An iterator's look, which is no use of the entry. */
    @Nullable
    Snapshot visit(Node scanned, Touch touch) {
        // A node that has been replaced keeps a value that may be long outdated.
        Node node = scanned.isGone() ? table.find(scanned.key) : scanned;
        if (node == null) {
            return null;
        }
        long stamp = node.stamp;
        long deadline = node.deadline();
        Object value = node.value;
        if (deadline == Node.NO_DEADLINE && !renews && value != null && isUnchanged(node, stamp)) {
            return new Untimed(value, stamp, clock);
        }
        Snapshot entry = snapshot(node);
        return entry == null || touch == Touch.NONE ? entry : renew(node, entry);
    }

    /** An entry without a deadline, for which the clock is read only if someone asks for its age. */
    private static final class Untimed extends Snapshot {
        private static final long NOT_ASKED = -1;

        private final Clock clock;

        Untimed(Object value, long stamp, Clock clock) {
            super(value, stamp, NOT_ASKED, Lifetimes.FOREVER);
            this.clock = clock;
        }

        @Override
        public long age() {
            if (age == NOT_ASKED) {
                age = WriteStamps.age(version(), clock.exact());
            }
            return age;
        }
    }

    private static boolean isUnchanged(Node node, long stamp) {
        return stamp != Node.BEING_WRITTEN && stamp == node.stamp;
    }

    private Snapshot touch(Node node, Snapshot entry, Touch touch) {
        if (touch != Touch.NONE) {
            policy.onUse(node);
        }
        return touch == Touch.ACCESS ? renew(node, entry) : entry;
    }

    /** Renews an entry that was just found live, and gives it with the time that it has left after that. */
    private Snapshot renew(Node node, Snapshot entry) {
        if (!renews || entry.timeLeft() == 0) {
            return entry;
        }
        long now = WriteStamps.time(entry.version()) + entry.age();
        long deadline = node.deadline();
        if (now < deadline) {
            entries.deadlines.renew(node, deadline, now);
        }
        return new Snapshot(entry.value(), entry.version(), entry.age(), timeLeft(node.deadline(), now));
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
            } else if (!expire(node, now)) {
                return null;
            }
        }
    }

    private static long timeLeft(long deadline, long now) {
        return deadline == Node.NO_DEADLINE ? Lifetimes.FOREVER : Math.max(0, deadline - now);
    }

    /**
     * A holder may have found the entry live and be about to write it, so this waits for the holder, unless the holder in
     * turn depends on this thread.
     */
    private boolean expire(Node node, long now) {
        StackHeadroom.ensure();
        if (!node.holdUnlessNeeded(Waits.currentThread())) {
            return false;
        }
        try {
            expirer.expireIfDue(node, now);
        } finally {
            entries.release(node);
        }
        expirer.awaitListeners(node);
        return true;
    }
}
