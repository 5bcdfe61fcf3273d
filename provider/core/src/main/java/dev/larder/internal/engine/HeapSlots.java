package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.KeySubject;
import dev.larder.internal.concurrent.WaitException;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.engine.expiry.Leases;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.Copier;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import dev.larder.internal.store.Store;
import dev.larder.internal.store.StoreException;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.store.Ticket;
import dev.larder.internal.store.Touch;
import dev.larder.internal.support.StackHeadroom;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * How the heap store changes entries. A slot is the key's node, and what one operation has learnt is in that node's
 * flags, so nothing is allocated. A change without a look reads the clock once.
 */
abstract class HeapSlots extends Store {
    private static final long CLOCK_NOT_READ = -1;
    private static final int NODES_GONE_BEFORE_QUEUEING = 3;
    private static final long FIRST_PATIENCE_NANOS = 200_000;
    private static final long MOST_PATIENCE_NANOS = 100_000_000;

    final Entries entries;
    final Table table;
    final Expirer expirer;
    final Capacity capacity;
    final Clearing clearing;
    final StoreObserver observer;
    private final Copier copier;
    private final Lifetimes lifetimes;

    /** For a store that does not evict: the bytes that held nodes have counted in advance, with an entry if they have none. */
    private final @Nullable Map<Node, Long> claims;

    /** One of several keys that are held together. Held entries cannot be evicted, so that waits for the last release. */
    private static final class Member extends Slot {
        final Node node;
        final AtomicInteger stillHeld;

        Member(Node node, AtomicInteger stillHeld) {
            this.node = node;
            this.stillHeld = stillHeld;
        }
    }

    HeapSlots(
            String cacheName, Limits limits, Clock clock, Copier copier, Lifetimes lifetimes, StoreObserver observer) {
        this.copier = copier;
        this.lifetimes = lifetimes;
        this.observer = observer;
        entries = new Entries(limits, clock, lifetimes, observer);
        table = entries.table;
        expirer = new Expirer(entries, observer);
        capacity = new Capacity(cacheName, limits, entries, expirer, observer);
        clearing = new Clearing(entries);
        claims = limits.evicts() ? null : new ConcurrentHashMap<>();
    }

    @Override
    public final Copier copier() {
        return copier;
    }

    @Override
    public final Slot hold(Object key) {
        int hash = table.hash(key);
        int thread = Waits.currentThread();
        Node node = table.find(key, hash);
        return node != null && node.tryHold(thread)
                ? node
                : Objects.requireNonNull(holdNode(key, hash, node, thread, Waits.UNLIMITED));
    }

    @Override
    public final @Nullable Slot tryHold(Object key) {
        int hash = table.hash(key);
        int thread = Waits.currentThread();
        Node node = table.find(key, hash);
        if (node == null) {
            return clearing.free(key, hash, thread, 0) ? add(key, hash, thread) : null;
        }
        return node.tryHold(thread) ? node : null;
    }

    /** Holds the node that was found for the key, or a later or a new one; null if patience ran out. */
    private @Nullable Node holdNode(Object key, int hash, @Nullable Node found, int thread, long patience) {
        return holdNode(key, hash, found, thread, patience, patience == Waits.UNLIMITED);
    }

    private @Nullable Node holdNode(
            Object key, int hash, @Nullable Node found, int thread, long patience, boolean mayQueue) {
        int nodesGone = 0;
        for (Node node = found; ; node = table.find(key, hash)) {
            if (node == null) {
                if (!clearing.free(key, hash, thread, patience)) {
                    return null;
                }
                Node added = add(key, hash, thread);
                if (added != null) {
                    return added;
                }
            } else if (node.hold(thread, patience)) {
                return node;
            } else if (!node.isGone()) {
                return null;
            } else if (mayQueue && ++nodesGone == NODES_GONE_BEFORE_QUEUEING) {
                return holdInTurn(key, hash, thread);
            }
        }
    }

    private @Nullable Node add(Object key, int hash, int thread) {
        clearing.help();
        return table.add(copier.copy(key), hash, thread);
    }

    /** A key without a value loses its node at each release, which wakes all its waiters. So a crowd of them queues. */
    private @Nullable Node holdInTurn(Object key, int hash, int thread) {
        @Nullable Node[] held = new Node[1];
        try {
            Waits.inTurn(
                    new KeySubject(this, hash, key),
                    () -> {
                        Node node = table.findLock(key, hash);
                        return node == null ? Waits.NOBODY : node.holder();
                    },
                    () -> held[0] = holdNode(key, hash, table.find(key, hash), thread, Waits.UNLIMITED, false));
        } catch (WaitException ended) {
            throw StoreException.of(ended);
        }
        return held[0];
    }

    /**
     * Waits without limit only for one key, while holding no other. So a blocked key holds up the rest just briefly,
     * and no order of keys can deadlock. Going by hash makes it rare that two bulk calls have to back off.
     */
    @Override
    public final List<Slot> holdAll(List<?> keys) {
        long[] order = new long[keys.size()];
        Arrays.setAll(order, i -> (long) table.hash(keys.get(i)) << Integer.SIZE | i);
        Arrays.sort(order);
        @Nullable Node[] nodes = new Node[order.length];
        int contended = order.length == 0 ? -1 : (int) order[0];
        try {
            for (long patience = FIRST_PATIENCE_NANOS; contended >= 0; ) {
                releaseAll(nodes);
                nodes[contended] = (Node) hold(keys.get(contended));
                contended =
                        holdRest(keys, order, nodes, ThreadLocalRandom.current().nextLong(patience / 2, patience));
                patience = Math.min(2 * patience, MOST_PATIENCE_NANOS);
            }
            AtomicInteger stillHeld = new AtomicInteger(nodes.length);
            return Arrays.stream(nodes)
                    .<Slot>map(node -> new Member(Objects.requireNonNull(node), stillHeld))
                    .toList();
        } catch (RuntimeException | Error failure) {
            releaseAll(nodes);
            throw failure;
        }
    }

    /** The index of a key that stayed held for too long, or -1 once all are held. */
    private int holdRest(List<?> keys, long[] order, @Nullable Node[] nodes, long patience) {
        int thread = Waits.currentThread();
        for (long hashAndIndex : order) {
            int index = (int) hashAndIndex;
            if (nodes[index] == null) {
                Object key = keys.get(index);
                int hash = (int) (hashAndIndex >> Integer.SIZE);
                nodes[index] = holdNode(key, hash, table.find(key, hash), thread, patience);
                if (nodes[index] == null) {
                    return index;
                }
            }
        }
        return -1;
    }

    private void releaseAll(@Nullable Node[] nodes) {
        for (int i = 0; i < nodes.length; i++) {
            Node node = nodes[i];
            if (node != null) {
                nodes[i] = null;
                entries.release(node);
            }
        }
    }

    /** The slot's node, or the copy that took its place when it first needed room for a deadline or a weight. */
    private Node nodeOf(Slot slot) {
        Node node = slot instanceof Node own ? own : ((Member) slot).node;
        return node.heldIsGone() ? Objects.requireNonNull(table.findLock(node.key, table.hash(node.key))) : node;
    }

    private Node look(Slot slot) {
        Node node = nodeOf(slot);
        expireIfDue(node);
        return node;
    }

    /** Ends a lease or a value whose time is up, once for each hold. Returns the time, if it is known. */
    private long expireIfDue(Node node) {
        boolean leased = node.heldHas(Node.LEASED);
        long deadline = node.heldDeadline();
        if ((!leased && deadline == Node.NO_DEADLINE) || node.heldHas(Node.JUDGED_LIVE)) {
            return CLOCK_NOT_READ;
        }
        long now = leased ? entries.clock.exact() : entries.clock.against(deadline);
        node.setUntilRelease(Node.JUDGED_LIVE);
        if (leased || now >= deadline) {
            expirer.expireIfDue(node, now);
            // A listener may have run.
            return node.heldValue() == null ? CLOCK_NOT_READ : now;
        }
        return now;
    }

    @Override
    public final @Nullable Object get(Slot slot) {
        return look(slot).heldValue();
    }

    @Override
    public final long version(Slot slot) {
        return look(slot).heldStamp();
    }

    @Override
    public final long lease(Slot slot) {
        Leases.Lease lease = entries.leases.of(look(slot));
        return lease == null ? NO_LEASE : lease.token;
    }

    @Override
    public final long prepare(Slot slot, long weight, boolean changesSource) {
        Node node = look(slot);
        if (weight != NO_VALUE) {
            ensureRoom(node, weight);
        }
        return entries.stamps.after(node.heldStamp(), entries.clock.lagging());
    }

    private void ensureRoom(Node node, long weight) {
        if (claims == null) {
            capacity.checkRoomBesideLeases(node, weight);
            return;
        }
        dropClaim(node);
        boolean absent = node.heldValue() == null;
        long growth = Math.max(0, weight - (absent ? 0 : node.weight()));
        // The budget weighs nothing, and any new value may be larger than the old.
        if (absent || growth > 0 || capacity.isBudgeted()) {
            capacity.claim(absent ? 1 : 0, growth);
            try {
                claims.put(node, growth);
            } catch (Error failure) {
                claims.remove(node);
                entries.occupancy.add(absent ? -1 : 0, -growth);
                throw failure;
            }
        }
    }

    private void dropClaim(Node node) {
        Long claimed = claims == null ? null : claims.remove(node);
        if (claimed != null) {
            entries.occupancy.add(node.heldValue() == null ? -1 : 0, -claimed);
        }
    }

    @Override
    public final void set(
            Slot slot, Object value, long weight, long ttl, boolean ownTimeout, long ticket, Cause cause) {
        Node node = nodeOf(slot);
        long now = expireIfDue(node);
        Object old = node.heldValue();
        if (cause == Cause.LOAD && refusesLoad(node, ticket)) {
            observer.changed(node.key, value, old, weight, Cause.SUPERSEDED);
            return;
        }
        // A write that has passed its writer must not fail, so what was prepared is not checked again.
        if (ticket == Ticket.NONE || cause == Cause.LOAD) {
            ensureRoom(node, weight);
        }
        if (capacity.isTooLarge(weight)) {
            evictAtOnce(node, value, weight, cause);
            return;
        }
        timeAndWrite(node, value, weight, ttl, ownTimeout, ticket, now);
        observer.changed(node.key, old, value, StoreObserver.UNWEIGHED, cause);
    }

    /** Apart from {@link #set}, which would otherwise be too long for the compiler to inline. */
    private void timeAndWrite(
            Node node, Object value, long weight, long ttl, boolean ownTimeout, long ticket, long now) {
        Object old = node.heldValue();
        if (ttl == Lifetimes.UNCHANGED && (old == null || hasDeadlineOfItsOwn(node))) {
            ttl = lifetimes.onCreation();
        }
        if (now == CLOCK_NOT_READ && ttl != Lifetimes.FOREVER && ttl != Lifetimes.UNCHANGED) {
            now = entries.clock.startOf(ttl);
        }
        long stamp = ticket != Ticket.NONE
                ? ticket
                : entries.stamps.after(node.heldStamp(), now != CLOCK_NOT_READ ? now : entries.clock.lagging());
        long deadline = ttl == Lifetimes.UNCHANGED ? node.heldDeadline() : entries.deadlines.after(stamp, now, ttl);
        long timeout = ownTimeout ? ttl : Lifetimes.UNCHANGED;
        if (entries.journal != null) {
            entries.journal.beforeWrite(node.key, old, value, stamp, deadline, timeout);
        }
        write(node, value, weight, stamp, deadline, timeout);
    }

    /** Puts back an entry that a {@link Journal} has kept, and evicts if the store is then too large. */
    public final void restore(Object key, Object value, long weight, long version, long deadline, long ownTimeout) {
        StackHeadroom.ensure();
        Node node = (Node) hold(key);
        try {
            Object old = node.heldValue();
            long oldWeight = node.weight();
            write(node, value, weight, version, deadline, ownTimeout);
            if (old != null) {
                observer.changed(key, old, null, oldWeight, Cause.EVICTION);
            }
        } finally {
            release(node);
        }
    }

    private static boolean refusesLoad(Node node, long ticket) {
        return node.heldHas(Node.LEASED) || (node.heldValue() != null && node.heldStamp() >= ticket);
    }

    /** Whether the deadline comes from a timeout, or has passed under a lease. */
    private boolean hasDeadlineOfItsOwn(Node node) {
        return node.heldHas(Node.OWN_TIMEOUT)
                || (node.heldHas(Node.LEASED) && entries.clock.exact() >= node.deadline());
    }

    /** A value that is larger than the whole bound takes the key's old value with it, and displaces nothing. */
    private void evictAtOnce(Node node, Object value, long weight, Cause cause) {
        Object old = empty(node);
        try {
            observer.changed(node.key, old, value, StoreObserver.UNWEIGHED, cause);
        } finally {
            capacity.refuse(node.key, value, weight);
        }
    }

    private void write(Node held, Object value, long weight, long stamp, long deadline, long ownTimeout) {
        Node node = entries.withRoomFor(held, deadline, weight);
        boolean created = node.heldValue() == null;
        long oldDeadline = node.heldDeadline();
        boolean indexed = !created && deadline >= oldDeadline;
        if (node.heldHas(Node.LEASED | Node.OWN_TIMEOUT)) {
            indexed = false;
            entries.dropLeaseAndTimeout(node);
        }
        if (ownTimeout != Lifetimes.UNCHANGED) {
            entries.deadlines.setOwnTimeout(node, ownTimeout);
        }
        if (created) {
            entries.policy.onInsert(node);
        } else {
            entries.policy.onUse(node);
        }
        // Nothing from here on allocates or calls a key.
        count(node, created, weight, claims == null ? null : claims.remove(held));
        if (deadline == oldDeadline) {
            node.write(value, stamp);
        } else {
            node.write(value, stamp, deadline);
        }
        if (!indexed && deadline != Node.NO_DEADLINE) {
            entries.index.note(node, deadline);
        }
    }

    private void count(Node node, boolean created, long weight, @Nullable Long claimed) {
        long growth = weight - (created ? 0 : node.weight());
        if (created || growth != 0) {
            node.setWeight(weight);
            entries.occupancy.add(created && claimed == null ? 1 : 0, claimed == null ? growth : growth - claimed);
            node.setUntilRelease(Node.RESIZED);
        } else if (capacity.isBudgeted()) {
            node.setUntilRelease(Node.RESIZED);
        }
    }

    @Override
    public final boolean remove(Slot slot, long ticket, Cause cause) {
        Node node = look(slot);
        if (cause == Cause.LOAD && refusesLoad(node, ticket)) {
            return false;
        }
        Object old = empty(node);
        observer.changed(node.key, old, null, StoreObserver.UNWEIGHED, cause);
        return old != null;
    }

    private @Nullable Object empty(Node node) {
        dropClaim(node);
        if (node.weight() != 0) {
            node.setUntilRelease(Node.RESIZED);
        }
        return entries.remove(node);
    }

    @Override
    public final void keep(Slot slot, Touch touch, @Nullable Cause cause) {
        Node node = look(slot);
        if (touch != Touch.NONE) {
            entries.policy.onUse(node);
        }
        if (touch == Touch.ACCESS && entries.renews) {
            long deadline = node.deadline();
            long now = entries.clock.against(deadline);
            // A deadline that passed under a lease stays passed; one that passed during the operation does not.
            if (now < deadline || !node.heldHas(Node.LEASED)) {
                entries.deadlines.renew(node, deadline, now);
            }
        }
        if (cause != null) {
            observer.changed(node.key, null, null, StoreObserver.UNWEIGHED, cause);
        }
    }

    @Override
    public final void setTimeout(Slot slot, long ttl) {
        Node held = look(slot);
        long deadline = entries.deadlines.after(held.heldStamp(), entries.clock.startOf(ttl), ttl);
        Node node = entries.withRoomFor(held, deadline, 0);
        if (entries.journal != null) {
            entries.journal.beforeTimeout(Objects.requireNonNull(node.heldValue()), deadline, ttl);
        }
        entries.deadlines.setOwnTimeout(node, ttl);
        if (node.hasRoomForDeadline()) {
            node.setDeadline(deadline);
        }
        entries.index.note(node, deadline);
        entries.policy.onUse(node);
    }

    @Override
    public final long setLease(Slot slot, long length) {
        Node node = look(slot);
        entries.policy.onUse(node);
        if (length > 0) {
            long end = Clock.plus(entries.clock.startOf(length), length);
            long token = entries.leases.begin(node, end);
            entries.index.note(node, end);
            return token;
        }
        entries.leases.end(node);
        entries.index.note(node, entries.leases.dueTime(node));
        // Writers may have found nothing to evict while the lease ran.
        node.setUntilRelease(Node.RESIZED);
        if (node.heldDeadline() != Node.NO_DEADLINE) {
            expirer.expireIfDue(node, entries.clock.exact());
        }
        return NO_LEASE;
    }

    @Override
    public final void release(Slot slot) {
        Node node = nodeOf(slot);
        boolean resized = node.heldHas(Node.RESIZED);
        try {
            dropClaim(node);
        } finally {
            entries.release(node);
        }
        if (slot instanceof Member member ? member.stillHeld.decrementAndGet() == 0 : resized) {
            capacity.resized(node);
        }
    }
}
