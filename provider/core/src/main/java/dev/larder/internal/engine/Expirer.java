package dev.larder.internal.engine;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Clock;
import dev.larder.internal.concurrent.SpinLock;
import dev.larder.internal.concurrent.Waits;
import dev.larder.internal.engine.expiry.DeadlineIndex;
import dev.larder.internal.engine.expiry.Leases;
import dev.larder.internal.engine.table.Node;
import dev.larder.internal.engine.table.Occupancy;
import dev.larder.internal.engine.table.Table;
import dev.larder.internal.store.Cause;
import dev.larder.internal.store.StoreObserver;
import dev.larder.internal.support.StackHeadroom;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/**
 * Ends leases and entries whose time is up: when their key is next held, when a write needs room, and in the
 * background.
 *
 * <p>An entry's event is sent under its key, so it keeps its place among that key's events. A writer that needs room
 * leaves synchronous listeners to the background, so that a slow one does not hold up another key.
 */
final class Expirer {
    /** Bounds that fall due this soon are made exact in the background, so that writers find few stale ones. */
    private static final long LOOK_AHEAD_NANOS = 200_000_000;

    /** Away from where the background starts, so that the two do not compete for one segment. */
    private static final long WRITERS_START = Table.END / 4 * 3;

    /** The lagging clock is behind by more only just after the whole process was paused. */
    private static final long MOST_LAG_NANOS = 1_000_000_000;

    private static final int SEARCH_ROUNDS = 8;
    private static final int MOST_SWEEPERS = 64;
    private static final int MOST_UNREPORTED = 1024;
    private static final long MOST_UNREPORTED_BYTES = Runtime.getRuntime().maxMemory() / 64;
    private static final long CLOSE_PATIENCE_NANOS = 1_000_000_000;

    /** It is limited because a sweeper's listener may be waiting for the caller. */
    private static final long CLEAN_UP_PATIENCE_NANOS = 5_000_000_000L;

    private final Entries entries;
    private final DeadlineIndex deadlines;
    private final StoreObserver observer;
    private final Queue<Unreported> unreported = new ConcurrentLinkedQueue<>();
    private final Occupancy backlog = new Occupancy();
    private final Set<Thread> sweeping = ConcurrentHashMap.newKeySet();

    // An expiry frees its room between these two counts.
    private final AtomicInteger expiriesBegun = new AtomicInteger();
    private final AtomicInteger expiriesEnded = new AtomicInteger();

    private final AtomicInteger sweepers = new AtomicInteger();

    private volatile boolean synchronousListeners;
    private volatile boolean closed;

    // Races on these two cost only a search or a tick.
    private long resumeAt = WRITERS_START;
    private boolean progressed;

    private record Unreported(Node node, long weight) {}

    Expirer(Entries entries, StoreObserver observer) {
        this.entries = entries;
        this.observer = observer;
        deadlines = entries.index;
    }

    void setSynchronousListeners(boolean any) {
        synchronousListeners = any;
    }

    /** Brings a node that this thread holds up to the given time. */
    void expireIfDue(Node node, long now) {
        if (decideExpiry(node, now)) {
            report(node, takeExpired(node));
        }
    }

    private void report(Node node, Object expired) {
        observer.changed(node.key, expired, null, StoreObserver.UNWEIGHED, Cause.EXPIRY);
    }

    private Object takeExpired(Node node) {
        expiriesBegun.incrementAndGet();
        try {
            return Objects.requireNonNull(entries.remove(node));
        } finally {
            expiriesEnded.incrementAndGet();
        }
    }

    /** Ends a lapsed lease, and tells whether the value has to go. No read renews it after that. */
    private boolean decideExpiry(Node node, long now) {
        Leases.Lease lease = entries.leases.of(node);
        if (lease != null) {
            if (now < lease.end) {
                return false;
            }
            entries.leases.end(node);
            deadlines.note(node, entries.leases.dueTime(node));
            entries.policy.onLeaseLapse(node);
        }
        while (true) {
            long deadline = node.deadline();
            if (now < deadline || node.value == null) {
                return false;
            }
            if (deadline <= Node.EXPIRED || node.moveDeadline(deadline, Node.EXPIRED)) {
                return true;
            }
        }
    }

    /** Spares most evictions the exact clock. */
    boolean mayHaveDue() {
        long earliest = deadlines.earliest();
        return earliest != Node.NO_DEADLINE && earliest <= Clock.plus(entries.clock.lagging(), MOST_LAG_NANOS);
    }

    /**
     * Frees due entries for a writer, for as long as it needs room, going on where the last writer stopped.
     *
     * @return whether the caller should look again, because the need was met or more may be due
     */
    boolean expireDue(BooleanSupplier needed) {
        // Other writers take the room that is freed, and entries fall due while this thread waits for a core. So it
        // gives up only if the need was there before and after a look that found nothing, and nothing expired between.
        int before = expiriesEnded.get();
        long searchedAt = -1;
        for (int round = 0; round < SEARCH_ROUNDS; round++) {
            if (!needed.getAsBoolean() || expiriesEnded.get() != before) {
                return true;
            }
            long earliest = deadlines.earliest();
            long now = earliest == Node.NO_DEADLINE ? -1 : entries.clock.against(earliest);
            if (now == searchedAt || now < earliest) {
                break;
            }
            if (!sweepAll(now, needed)) {
                return true;
            }
            searchedAt = now;
        }
        return !needed.getAsBoolean() || expiriesBegun.get() != before;
    }

    /** False if it stopped early, because the need was met. */
    private boolean sweepAll(long now, BooleanSupplier needed) {
        long start = resumeAt;
        long stop = sweep(start, now, now, needed, false);
        if (stop == Table.END && start != 0) {
            stop = sweep(0, now, now, needed, false);
        }
        resumeAt = stop == Table.END ? WRITERS_START : stop;
        return stop == Table.END;
    }

    /** Visits the blocks from a position on that may be due by the horizon, and returns where it stopped. */
    private long sweep(long from, long now, long horizon, BooleanSupplier goOn, boolean background) {
        List<Node> due = new ArrayList<>();
        long position = from;
        while ((position = deadlines.nextDue(position, horizon)) != Table.END) {
            if (!goOn.getAsBoolean()) {
                return position;
            }
            position = sweepBlock(position, now, due, background);
        }
        // The segments that it was taken from may have been replaced.
        deadlines.refreshEarliest();
        return Table.END;
    }

    private long sweepBlock(long position, long now, List<Node> due, boolean background) {
        long next = deadlines.refresh(position, now, due);
        if (!due.isEmpty()) {
            for (Node node : due) {
                expire(node, now, background);
            }
            // The bound had to cover those nodes until they were gone, or a writer might have evicted in their place.
            due.clear();
            deadlines.refresh(position, now, due);
            due.clear();
        }
        if (background) {
            progressed = true;
        }
        return next;
    }

    private void expire(Node node, long now, boolean background) {
        if (!holdBriefly(node)) {
            return;
        }
        try {
            if (!decideExpiry(node, now)) {
                return;
            }
            if (!background && synchronousListeners && leaveToBackground(node)) {
                return;
            }
            int thread = Waits.currentThread();
            Object value = takeExpired(node);
            node.passTo(thread);
            report(node, value);
        } finally {
            entries.release(node);
        }
        if (background) {
            awaitListeners(node);
        }
    }

    void awaitListeners(Node node) {
        observer.awaitListeners(node.key);
    }

    /** Waits for the engine's other work on the node, but not for a thread, which expires the node itself. */
    private static boolean holdBriefly(Node node) {
        for (int attempt = 0; !node.tryHold(Node.ENGINE); attempt++) {
            if (node.holder() > Node.ENGINE) {
                return false;
            }
            SpinLock.pause(attempt);
        }
        return true;
    }

    private boolean leaveToBackground(Node node) {
        if (node.deadline() == Node.UNREPORTED) {
            return true;
        }
        if (backlog.exceeds(MOST_UNREPORTED - 1, MOST_UNREPORTED_BYTES - node.weight())) {
            return false;
        }
        unreported.add(new Unreported(node, node.weight()));
        backlog.add(1, node.weight());
        expiriesBegun.incrementAndGet();
        entries.occupancy.add(-1, -node.weight());
        expiriesEnded.incrementAndGet();
        node.setDeadline(Node.UNREPORTED);
        if (sweepers.compareAndSet(0, 1)) {
            startCountedSweeper();
        }
        return true;
    }

    private void startCountedSweeper() {
        try {
            Background.execute(this::runSweeper);
        } catch (Error refused) {
            sweepers.decrementAndGet();
            throw refused;
        }
    }

    /** Starts a sweeper if there is work, and one more whenever all of them are stuck in listeners. */
    void tick() {
        long earliest = deadlines.earliest();
        boolean work = !unreported.isEmpty()
                || (earliest != Node.NO_DEADLINE
                        && (entries.clock.isCustom() || entries.clock.exact() + LOOK_AHEAD_NANOS >= earliest));
        int running = sweepers.get();
        if (work && (running == 0 || !progressed) && running < MOST_SWEEPERS) {
            sweepers.incrementAndGet();
            startCountedSweeper();
        }
        progressed = false;
    }

    private void runSweeper() {
        try {
            sweeping.add(Thread.currentThread());
            if (!closed) {
                sweepWhatIsDue();
            }
        } finally {
            sweeping.remove(Thread.currentThread());
            sweepers.decrementAndGet();
        }
    }

    /** Expires what is due and not held, and waits for the events of what the background has taken first. */
    void expireAllDue() {
        sweepWhatIsDue();
        awaitSweepers(CLEAN_UP_PATIENCE_NANOS);
    }

    /** Runs the listeners on this thread. */
    private void sweepWhatIsDue() {
        StackHeadroom.ensure();
        long now = entries.clock.exact();
        for (Unreported next; !closed && (next = unreported.poll()) != null; progressed = true) {
            backlog.add(-1, -next.weight());
            expire(next.node(), now, true);
        }
        sweep(0, now, Clock.plus(now, LOOK_AHEAD_NANOS), () -> !closed, true);
    }

    /** Gives events that are being sent a moment to arrive, because their listeners are about to be closed. */
    void close() {
        closed = true;
        unreported.clear();
        awaitSweepers(CLOSE_PATIENCE_NANOS);
    }

    private void awaitSweepers(long patience) {
        if (!sweeping.isEmpty() && !sweeping.contains(Thread.currentThread())) {
            Waits.awaitQuietly(this, sweeping::isEmpty, patience);
        }
    }
}
