package dev.larder.internal.engine.expiry;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.KeySubject;
import dev.larder.internal.concurrent.WaitException;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.store.StoreException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The leases of a store, kept beside the few nodes that have one. A lease changes only under its node. */
public final class Leases {
    /** The leased entries that have a value, which eviction cannot free. */
    public final Occupancy pinned = new Occupancy();

    private final Map<Node, Lease> byNode = new ConcurrentHashMap<>();

    private final Table table;

    public final class Lease {
        public final long token;
        public final long end;
        private final int hash;
        private final Object key;
        private volatile boolean ended;
        private volatile @Nullable KeySubject awaitedIn;

        private Lease(long token, long end, Node node) {
            this.token = token;
            this.end = end;
            hash = node.hash;
            key = node.key;
        }

        /**
         * Waits until the key has no running lease, be it this one or a later one. So waiters keep their places while
         * the lock changes hands, and each release wakes only the first.
         */
        public void await(Clock clock, long nanos) {
            KeySubject line = new KeySubject(Leases.this, hash, key);
            try {
                Waits.awaitAtMost(line, () -> isFreeOrWillWake(line, clock), nanos);
            } catch (WaitException ended) {
                throw StoreException.of(ended);
            }
        }
    }

    public Leases(Table table) {
        this.table = table;
    }

    private boolean isFreeOrWillWake(KeySubject line, Clock clock) {
        Node node = table.find(line.key(), line.hash());
        Lease lease = node == null ? null : of(node);
        if (lease == null) {
            return true;
        }
        lease.awaitedIn = line;
        return lease.ended || clock.exact() >= lease.end;
    }

    /** The nodes that have a lease. */
    public List<Node> nodes() {
        return List.copyOf(byNode.keySet());
    }

    public @Nullable Lease of(Node node) {
        return node.has(Node.LEASED) ? byNode.get(node) : null;
    }

    /** The token need only differ from those of the key's earlier leases, so it is random, not from a shared counter. */
    public long begin(Node node, long end) {
        long token = ThreadLocalRandom.current().nextLong() | 1;
        byNode.put(node, new Lease(token, end, node));
        node.setFlag(Node.LEASED, true);
        if (node.value != null) {
            pinned.add(1, node.weight());
        }
        return token;
    }

    /** Gives a node's lease, if it has one, to the node that is to replace it. */
    public void share(Node node, Node copy) {
        Lease lease = of(node);
        if (lease != null) {
            byNode.put(copy, lease);
        }
    }

    public void forget(Node replaced) {
        byNode.remove(replaced);
    }

    /** Call before the value changes. */
    public void end(Node node) {
        node.setFlag(Node.LEASED, false);
        Lease lease = Objects.requireNonNull(byNode.remove(node));
        if (node.value != null) {
            pinned.add(-1, -node.weight());
        }
        lease.ended = true;
        KeySubject line = lease.awaitedIn;
        if (line != null) {
            Waits.wakeOne(line);
        }
    }

    /** When the node next needs attention: at the end of its lease, or else at its value's deadline. */
    public long dueTime(Node node) {
        Lease lease = of(node);
        if (lease != null) {
            return lease.end;
        }
        long deadline = node.deadline();
        return node.value == null || deadline == Node.UNREPORTED ? Node.NO_DEADLINE : deadline;
    }
}
