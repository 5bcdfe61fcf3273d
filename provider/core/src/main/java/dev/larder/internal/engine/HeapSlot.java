package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.store.Lifetimes;
import dev.larder.internal.store.Slot;
import org.jspecify.annotations.Nullable;

/** A held node, with what one operation has learnt so far. It reads the clock once, unless users' code runs. */
final class HeapSlot extends Slot {
    private static final long UNKNOWN = -1;

    // Not final, which would cost every write a fence. A slot stays with its thread.
    private HeapStore store;
    private Node node;
    private long now = UNKNOWN;
    private long stamp = UNKNOWN;

    /** The bytes counted in advance by a store that does not evict, with one entry if there was no value. */
    private long claimed = UNKNOWN;

    private @Nullable Group group;
    private boolean reserved;
    private boolean resized;
    private boolean closed;

    /** Slots that are held together evict only when the last is closed, since held entries cannot go. */
    static final class Group {
        private int open;

        Group(int slots) {
            open = slots;
        }
    }

    HeapSlot(HeapStore store, Node node) {
        this.store = store;
        this.node = node;
    }

    void join(Group others) {
        group = others;
    }

    /** Ends a lease or a value whose time is up. */
    void settle() {
        boolean leased = node.heldHas(Node.LEASED);
        long deadline = node.heldDeadline();
        if (leased || deadline != Node.NO_DEADLINE) {
            now = leased ? store.entries.clock.exact() : store.entries.clock.against(deadline);
            if (leased || now >= deadline) {
                store.expirer.settle(node, now);
                // A listener may have run.
                now = node.heldValue() == null ? UNKNOWN : now;
            }
        }
    }

    @Override
    public @Nullable Object value() {
        return node.heldValue();
    }

    @Override
    public long version() {
        return node.heldStamp();
    }

    @Override
    public void beforeUserCode() {
        now = UNKNOWN;
    }

    @Override
    public void reserve(long weight) {
        ensureRoom(weight);
        reserved = true;
        if (stamp == UNKNOWN) {
            stamp = nextStamp();
        }
    }

    private void ensureRoom(long weight) {
        if (store.capacity.evicts()) {
            store.capacity.checkRoomBesideLeases(node, weight);
        } else if (claimed == UNKNOWN) {
            boolean absent = node.heldValue() == null;
            long growth = Math.max(0, weight - (absent ? 0 : node.weight()));
            store.capacity.claim(absent ? 1 : 0, growth);
            claimed = growth;
        }
    }

    private long nextStamp() {
        return store.entries.stamps.after(node.heldStamp(), now != UNKNOWN ? now : store.entries.clock.lagging());
    }

    @Override
    public boolean acceptsLoad(long ticket) {
        stamp = ticket;
        return node.heldValue() == null || node.heldStamp() < ticket;
    }

    @Override
    public void set(Object value, long weight, long life, boolean ownTimeout) {
        // A write that has passed its writer must not fail, so a reservation is not checked again.
        if (!reserved) {
            ensureRoom(weight);
        }
        if (store.capacity.isTooLarge(weight)) {
            remove();
            store.capacity.refuse(node.key, value, weight);
            return;
        }
        Entries entries = store.entries;
        boolean created = node.heldValue() == null;
        long oldDeadline = node.heldDeadline();
        long deadline = life == Lifetimes.UNCHANGED ? oldDeadline : deadlineAfter(life);
        long newStamp = stamp != UNKNOWN ? stamp : nextStamp();
        boolean indexed = !created && deadline >= oldDeadline;
        if (node.heldHas(Node.LEASED | Node.OWN_TIMEOUT)) {
            indexed = false;
            entries.dropLeaseAndTimeout(node);
        }
        if (ownTimeout) {
            entries.setOwnTimeout(node, life);
        }
        count(created, weight);
        entries.recency.use(node);
        if (deadline == oldDeadline) {
            node.write(value, newStamp);
        } else {
            node.write(value, newStamp, deadline);
        }
        if (!indexed && deadline != Node.NO_DEADLINE) {
            entries.deadlines.note(node, deadline);
        }
    }

    private void count(boolean created, long weight) {
        long growth = weight - (created ? 0 : node.weight());
        if (created || growth != 0) {
            Occupancy occupancy = store.entries.occupancy;
            node.setWeight(weight);
            if (created) {
                store.entries.recency.inserted(occupancy);
            }
            if (claimed == UNKNOWN) {
                occupancy.add(created ? 1 : 0, growth);
            } else {
                occupancy.add(0, growth - claimed);
            }
            resized = true;
        }
        claimed = UNKNOWN;
    }

    /** Also sees to it that the node has room for the deadline. */
    private long deadlineAfter(long life) {
        if (life != Lifetimes.FOREVER && !(node instanceof TimedNode)) {
            node = store.entries.withRoomForDeadline(node);
        }
        return timeAfter(life);
    }

    private long timeAfter(long life) {
        if (life == Lifetimes.FOREVER) {
            return Node.NO_DEADLINE;
        }
        if (now == UNKNOWN) {
            now = store.entries.clock.startOf(life);
        }
        return Clock.plus(now, life);
    }

    @Override
    public boolean remove() {
        dropClaim();
        resized |= node.weight() != 0;
        return store.entries.empty(node) != null;
    }

    private void dropClaim() {
        if (claimed != UNKNOWN) {
            store.entries.occupancy.add(node.heldValue() == null ? -1 : 0, -claimed);
            claimed = UNKNOWN;
        }
    }

    @Override
    public void access() {
        use();
        Entries entries = store.entries;
        if (entries.renews) {
            long deadline = node.deadline();
            long time = now != UNKNOWN ? now : entries.clock.against(deadline);
            // A deadline that passed under a lease stays passed; one that passed during the operation does not.
            if (time < deadline || !node.heldHas(Node.LEASED)) {
                entries.renew(node, deadline, time);
            }
        }
    }

    @Override
    public void use() {
        store.entries.recency.use(node);
    }

    @Override
    public void retime(long life) {
        long deadline = deadlineAfter(life);
        store.entries.setOwnTimeout(node, life);
        if (node instanceof TimedNode) {
            node.setDeadline(deadline);
        }
        store.entries.deadlines.note(node, deadline);
        use();
    }

    @Override
    public boolean needsNewLife() {
        return node.heldHas(Node.OWN_TIMEOUT)
                || (node.heldHas(Node.LEASED) && store.entries.clock.exact() >= node.deadline());
    }

    @Override
    public long lease() {
        Leases.Lease lease = store.entries.leases.of(node);
        return lease == null ? NO_LEASE : lease.token;
    }

    @Override
    public long beginLease(long length) {
        long end = timeAfter(length);
        long token = store.entries.leases.begin(node, end);
        store.entries.deadlines.note(node, end);
        use();
        return token;
    }

    @Override
    public void endLease() {
        Entries entries = store.entries;
        long time = now != UNKNOWN ? now : entries.clock.exact();
        entries.leases.end(node);
        entries.deadlines.note(node, entries.leases.dueTime(node));
        use();
        store.expirer.settle(node, time);
        // Writers may have found nothing to evict while the lease ran.
        resized = true;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            dropClaim();
            store.entries.release(node);
            if (group == null ? resized : --group.open == 0) {
                store.capacity.resized();
            }
        }
    }
}
