package dev.larder.internal.engine.expiry;

import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.WriteStamps;
import dev.larder.internal.store.Lifetimes;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Works out the deadline that a write gives an entry, and moves it on a read. */
public final class Deadlines {
    /** With the system's clock a read leaves a deadline alone that would move by less, to spare hot entries a write. */
    private static final long SLIDE_STEP_NANOS = 500_000;

    private final Lifetimes lifetimes;
    private final long atMost;
    private final Clock clock;
    private final DeadlineIndex index;

    /** The ttls by which reads renew the entries that have a timeout of their own; null if reads renew nothing. */
    private final @Nullable Map<Node, Long> timeouts;

    private final @Nullable Renewals renewals;

    /** Hears of the deadlines that reads have moved. */
    public interface Renewals {
        /** It is called without the key, and must not throw. */
        void renewed(Object value, long deadline, long ttl);
    }

    public Deadlines(Lifetimes lifetimes, Clock clock, DeadlineIndex index, @Nullable Renewals renewals) {
        this.renewals = renewals;
        this.lifetimes = lifetimes;
        this.clock = clock;
        this.index = index;
        atMost = lifetimes.atMost();
        timeouts = lifetimes.renews() ? new ConcurrentHashMap<>() : null;
    }

    /** The deadline of an entry with this stamp that is to live so long from now. */
    public long after(long stamp, long now, long ttl) {
        long deadline = ttl == Lifetimes.FOREVER ? Node.NO_DEADLINE : Clock.plus(now, ttl);
        return atMost == Lifetimes.FOREVER ? deadline : Math.min(deadline, Clock.plus(WriteStamps.time(stamp), atMost));
    }

    /** For the node's holder. */
    public void setOwnTimeout(Node node, long ttl) {
        if (timeouts != null) {
            timeouts.put(node, ttl);
        }
        node.setFlag(Node.OWN_TIMEOUT, true);
    }

    /** For the node's holder. */
    public void dropOwnTimeout(Node node) {
        node.setFlag(Node.OWN_TIMEOUT, false);
        forget(node);
    }

    /** Gives a node's timeout, if it has one, to the node that is to replace it. */
    public void share(Node node, Node copy) {
        if (timeouts != null && node.heldHas(Node.OWN_TIMEOUT)) {
            timeouts.put(copy, timeouts.get(node));
        }
    }

    public void forget(Node node) {
        if (timeouts != null) {
            timeouts.remove(node);
        }
    }

    /**
     * Applies a read to a deadline that had not passed at the given time.
     *
     * @return false if the entry's expiry was decided meanwhile
     */
    public boolean renew(Node node, long deadline, long now) {
        long ttl = lifetimes.onAccess();
        if (ttl == Lifetimes.UNCHANGED) {
            return true;
        }
        if (node.has(Node.OWN_TIMEOUT) && timeouts != null) {
            ttl = timeouts.getOrDefault(node, ttl);
        }
        long renewed = atMost == Lifetimes.FOREVER ? Clock.plus(now, ttl) : after(node.stableStamp(), now, ttl);
        long step = clock.isCustom() ? 0 : Math.min(SLIDE_STEP_NANOS, ttl >> 10);
        if (renewed >= deadline && renewed - deadline <= step) {
            return true;
        }
        Object value = renewals == null ? null : node.value;
        if (!node.moveDeadline(deadline, renewed)) {
            return node.deadline() > Node.EXPIRED;
        }
        if (renewed < deadline) {
            index.note(node, renewed);
        }
        if (renewals != null && value != null) {
            renewals.renewed(value, renewed, ttl);
        }
        return true;
    }
}
