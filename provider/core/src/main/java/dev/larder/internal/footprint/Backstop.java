package dev.larder.internal.footprint;

import dev.larder.internal.concurrent.Background;
import dev.larder.internal.concurrent.Clock;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Makes the stores of all budgets evict when the live heap nears its maximum, even if their estimated sizes fit.
 *
 * <p>The heap's use includes garbage, so it only tells when to keep a {@link Reserve}. Stores evict only on one of two
 * signs that the heap is really full. Either the reserve is lost, and then stores evict until the collector can find a
 * quarter of the heap free, while their writers wait. Or the heap has stayed crowded through many collections of the
 * old generation, and then they evict once.
 *
 * <p>Writers look at the heap themselves, after a collection and every millisecond, because they can fill a small heap
 * between two ticks of the timer. Fields that are not volatile belong to the thread that is {@link #attending}.
 */
final class Backstop implements Background.Ticking {
    static final Backstop JVM = new Backstop();

    private static final long MAX = HeapGauge.MAX;
    private static final long MIB = 1 << 20;

    /** A sixteenth of the heap, and enough for a few large values if the heap is small. */
    private static final long RESERVE_BYTES = Math.min(128 * MIB, Math.max(MAX / 16, Math.min(16 * MIB, MAX / 8)));

    private static final long NEARLY_FULL = MAX / 4 * 3;
    private static final double CROWDED = 0.85;
    private static final double DESPERATE = 0.9;

    /** A concurrent collector leaves some garbage on pages that are mostly live. */
    private static final double FULL_FOR_CONCURRENT = 0.8;

    /** G1 needs up to eight collections to free the garbage that it has found. */
    private static final int CROWDED_COLLECTIONS = 10;

    private static final long CROWDED_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long RESERVE_KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Evicting runs expiry listeners, which may need a lock that a waiting writer holds. So waits have an end. */
    private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Clock clock = Clock.system();
    private final Set<MemoryBudget> budgets = ConcurrentHashMap.newKeySet();
    private final Ceilings ceilings = new Ceilings();

    /** Cleared by the loss of the reserve or, while there is none, by most collections. */
    private volatile Reference<?> alarm = new WeakReference<>(null);

    /**
     * Advances whenever the heap has room, and after each {@link Relief}. So a store that was written in the current
     * epoch may be what filled the heap.
     */
    private volatile int epoch;

    private volatile long nextLook;
    private volatile @Nullable Thread attending;
    private volatile boolean writersWait;
    private volatile @Nullable Reserve reserve;

    private @Nullable HeapGauge gauge;
    private long lastNeededReserve;
    private long crowdedSince;
    private int crowdedCollections;
    private long lastOldReading;

    /** The live heap after relief that could not make room. */
    private long unrelieved = Long.MAX_VALUE;

    private Backstop() {}

    synchronized void watch(MemoryBudget budget) {
        if (budgets.add(budget)) {
            Background.startTicking(this);
        }
    }

    synchronized void forget(MemoryBudget budget) {
        if (budgets.remove(budget) && budgets.isEmpty()) {
            Background.stopTicking(this);
            dropReserve();
        }
    }

    void written(Account writer) {
        int current = epoch;
        if (writer.writtenIn != current) {
            writer.writtenIn = current;
        }
        if (alarm.refersTo(null) || clock.lagging() >= nextLook) {
            attend(true);
        }
    }

    @Override
    public void tick() {
        if (attend(false)) {
            Background.execute(() -> attend(true));
        }
        budgets.forEach(MemoryBudget::tick);
    }

    /** Looks at the heap. Tells whether there is work that the caller could not do, because it may not block. */
    @SuppressWarnings("ReferenceEquality")
    private boolean attend(boolean mayBlock) {
        Thread self = Thread.currentThread();
        if (attending == self) {
            return false;
        }
        long patience = clock.exact() + LONGEST_WAIT_NANOS;
        while (!tryAttend(self)) {
            Reserve held = reserve;
            boolean urgent = writersWait || (held == null ? HeapGauge.used() > MAX / 2 : held.isLost());
            if (!mayBlock || !urgent || clock.exact() > patience) {
                return false;
            }
            LockSupport.parkNanos(LOOK_NANOS);
        }
        try {
            Runnable work = look(clock.exact());
            if (work != null && mayBlock) {
                writersWait = true;
                nextLook = 0;
                work.run();
            }
            return work != null && !mayBlock;
        } finally {
            // Plain assignments, which not even an overflowing stack can skip.
            writersWait = false;
            attending = null;
        }
    }

    private boolean tryAttend(Thread self) {
        if (attending != null) {
            return false;
        }
        synchronized (this) {
            if (attending != null) {
                return false;
            }
            attending = self;
            return true;
        }
    }

    /** Gives the work that the state of the heap calls for, if any. */
    @SuppressWarnings("NonAtomicVolatileUpdate")
    private @Nullable Runnable look(long now) {
        nextLook = now + LOOK_NANOS;
        Reserve held = reserve;
        if (held != null && held.isLost()) {
            return this::relieve;
        }
        long used = HeapGauge.used();
        long survived = used > MAX / 3 ? Math.min(used, gauge().survived()) : used;
        for (MemoryBudget budget : budgets) {
            budget.heapHolds(survived);
        }
        if (used < NEARLY_FULL) {
            epoch++;
            unrelieved = Long.MAX_VALUE;
        }
        if (ceilings.any()) {
            ceilings.liftIfDue(Math.min(used, gauge().live()), now);
        }
        if (used > MAX / 2) {
            lastNeededReserve = now;
        }
        if (held == null ? used > MAX / 2 : held.bytes() < reserveBytes() && used < MAX - 2 * reserveBytes()) {
            return () -> fillReserve(reserveBytes());
        }
        if (held != null && now - lastNeededReserve < RESERVE_KEPT_NANOS) {
            // To a concurrent collector a touch would make the reserve reachable for the whole of a cycle.
            if (!gauge().isConcurrent()) {
                held.touch();
            }
            return hasStayedCrowded(used, now) ? this::relieveEarly : null;
        }
        if (held != null || alarm.refersTo(null)) {
            dropReserve();
        }
        return null;
    }

    /** A concurrent collector needs a part of what it frees for its own work. */
    private long reserveBytes() {
        return gauge().isConcurrent() ? Math.min(2 * RESERVE_BYTES, MAX / 8) : RESERVE_BYTES;
    }

    private HeapGauge gauge() {
        if (gauge == null) {
            gauge = new HeapGauge();
        }
        return gauge;
    }

    private boolean hasStayedCrowded(long used, long now) {
        if ((double) used < CROWDED * (double) MAX || (double) gauge().live() < CROWDED * (double) MAX) {
            crowdedSince = now;
            crowdedCollections = 0;
            return false;
        }
        long reading = gauge().oldAfterCollection();
        crowdedCollections += reading == lastOldReading ? 0 : 1;
        lastOldReading = reading;
        return crowdedCollections >= CROWDED_COLLECTIONS && now - crowdedSince >= CROWDED_NANOS;
    }

    private void relieveEarly() {
        crowdedCollections = 0;
        crowdedSince = clock.exact();
        Relief relief = Relief.early(budgets);
        relief.halveSuspects();
        ceilings.impose(relief.affected, NEARLY_FULL, clock.exact());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate")
    private void relieve() {
        // Soft references are also cleared with age, and by ZGC whenever it falls behind the application.
        boolean exact = HeapGauge.used() > MAX / 2 && gauge().collectConcurrently();
        if (exact ? !gauge().isOldFullerThan(FULL_FOR_CONCURRENT) : !isNearlyFull()) {
            // Large values can find no place in a heap that is far from full, and then the reserve does not fit again.
            if (replaceReserve(exact) || gauge().isConcurrent() || gauge().live() < MAX / 2) {
                return;
            }
            Objects.requireNonNull(reserve).release();
        }
        boolean stillFilling = gauge().live() - MAX / 128 > unrelieved && gauge().isOldFullerThan(DESPERATE);
        Relief relief = Relief.urgent(budgets, epoch, stillFilling);
        boolean relieved = false;
        while (!relieved && relief.halveSuspects()) {
            relieved = hasRoom();
        }
        for (Account account : relief.affected) {
            account.hidesBytes |= relieved && account.footprint.opaque();
        }
        long live = gauge().live();
        unrelieved = relieved ? Long.MAX_VALUE : Math.min(unrelieved, live);
        ceilings.impose(relief.affected, Math.min(live, NEARLY_FULL), clock.exact());
        epoch++;
        replaceReserve(exact);
    }

    /** A concurrent collector stalls the application unless the reserve leaves it room to work in. */
    private boolean replaceReserve(boolean concurrent) {
        return fillReserve(concurrent ? Math.min(reserveBytes(), (MAX - gauge().live()) / 2) : reserveBytes());
    }

    /** Makes the collector show what evicting has freed. */
    private boolean hasRoom() {
        if (gauge().collectConcurrently()) {
            return !isNearlyFull();
        }
        Reserve probe = new Reserve(MAX - NEARLY_FULL);
        boolean fits = !probe.isLost();
        probe.release();
        return fits || !isNearlyFull();
    }

    private boolean isNearlyFull() {
        return gauge().live() > NEARLY_FULL || gauge().isOldFullerThan(0.98);
    }

    /** Makes a new reserve, and tells whether the wanted bytes fitted. If not, the reserve is half of what did fit. */
    private boolean fillReserve(long wanted) {
        Reserve before = reserve;
        if (before != null) {
            before.release();
        }
        Reserve filled = new Reserve(wanted);
        boolean fits = !filled.isLost();
        if (!fits) {
            filled = new Reserve(filled.bytes() / 2);
        }
        reserve = filled;
        alarm = filled.alarm();
        return fits;
    }

    private void dropReserve() {
        reserve = null;
        alarm = new WeakReference<>(new Object());
    }
}
