package dev.larder.internal.footprint;

import dev.larder.internal.concurrent.Handles;
import dev.larder.internal.support.Log;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * One store's place in a {@link MemoryBudget}.
 *
 * <p>It reports its size only when that has drifted by a small step, so writers of different stores rarely meet in the
 * budget, whose total may be off by that step for each store.
 */
public final class Account {
    static final long NO_CEILING = Long.MAX_VALUE;

    private static final long LEFT = -1;
    private static final VarHandle REPORTED = Handles.field(MethodHandles.lookup(), "reported", long.class);
    private static final VarHandle WARNED = Handles.field(MethodHandles.lookup(), "warned", boolean.class);

    final MemoryBudget budget;
    final Budgeted store;
    private final String cacheName;

    volatile Footprint footprint = Footprint.UNMEASURED;

    /** The entries that the {@link Backstop} holds the store to for a while. */
    volatile long ceiling = NO_CEILING;

    /** Whether evicting from the store has been seen to free much more than its estimate. */
    volatile boolean hidesBytes;

    /** Whether it had nothing that could go, when it was last asked. */
    volatile boolean stuck;

    /** The {@link Backstop#epoch} of the last write. */
    int writtenIn = -1;

    /** About how many entries have gone since the last census. */
    private long shedSinceCensus;

    /** The size after the last write that enforced the limit. An update that leaves it as it is has nothing to do. */
    private long enforcedAt;

    private volatile long reported;
    private volatile boolean warned;

    Account(MemoryBudget budget, String cacheName, Budgeted store) {
        this.budget = budget;
        this.cacheName = cacheName;
        this.store = store;
    }

    /** Follows each write or clearing, and may evict from any store. The caller has released its key. */
    public void written() {
        Backstop.JVM.written(this);
        if (ceiling != NO_CEILING) {
            keepToCeiling();
        }
        if (budget.isBinding()) {
            budget.noteChange();
            if (size() != enforcedAt) {
                budget.enforce(this);
                enforcedAt = size();
            }
        }
    }

    private long size() {
        long weight = store.weight();
        return weight != Budgeted.UNWEIGHED ? weight : store.entries();
    }

    private void keepToCeiling() {
        long most = ceiling;
        if (store.entries() < most / 2) {
            // What filled the heap has been removed.
            ceiling = NO_CEILING;
        } else if (store.evicts()) {
            store.shedTo(most);
        }
    }

    /**
     * For a store that does not evict: whether a write may go ahead, once larger stores have made room.
     *
     * @param moreEntries one for a new key, and otherwise zero
     * @param moreWeight the growth in weight, if the store is weighed
     */
    public boolean admits(long moreEntries, long moreWeight) {
        if (store.entries() >= ceiling) {
            return false;
        }
        boolean weighed = store.weight() != Budgeted.UNWEIGHED;
        if (!budget.isBinding() || (weighed && moreWeight == 0)) {
            return true;
        }
        if (weighed || moreEntries > 0) {
            return budget.makeRoom(this, weighed ? moreWeight : (long) footprint.bytesPerEntry());
        }
        // Whether an update adds anything is unknown, so those are refused only once values have plainly grown.
        return budget.makeRoom(this, -budget.limit() / 16);
    }

    /** About how many entries like today's would fit, or 0 if that is not known yet. It never waits. */
    public long entriesThatFit() {
        if (!budget.hasLimit()) {
            return ceiling;
        }
        long weight = store.weight();
        Footprint known = footprint;
        if (weight == Budgeted.UNWEIGHED) {
            budget.measureSoon(this);
        }
        if (weight == Budgeted.UNWEIGHED ? known.entries() == 0 : weight <= 0) {
            return 0;
        }
        double room = (double) (budget.limit() - (budget.used() - Math.max(0, reported)));
        double fit = weight > 0
                ? room / (double) weight * (double) store.entries()
                : (room - (double) known.sharedBytes()) / known.bytesPerEntry();
        return Math.min(ceiling, (long) Math.max(0, fit));
    }

    /** Whether less than {@code 1 / parts} of the budget is free, so that the store may soon have to evict. */
    public boolean hasLessRoomThanOneIn(int parts) {
        return ceiling != NO_CEILING || (budget.isBinding() && budget.used() > budget.limit() - budget.limit() / parts);
    }

    public void leave() {
        budget.leave(this);
        long before = (long) REPORTED.getAndSet(this, LEFT);
        if (before != LEFT) {
            budget.add(-before);
        }
    }

    /** Logs, for the first time only, that the store evicts because of its budget. */
    public void warnOfBudget() {
        warnOnce(
                "the caches without a bound have reached their memory budget of " + budget.limit()
                        + " bytes, and it is among the largest. Give it max-entries or max-bytes, or raise larder.memory-budget.");
    }

    void warnOnce(String cause) {
        if (!warned && WARNED.compareAndSet(this, false, true)) {
            Log.warn("Cache \"" + cacheName + "\" has begun to evict: " + cause);
        }
    }

    long bytes() {
        long weight = store.weight();
        return weight != Budgeted.UNWEIGHED ? Math.max(0, weight) : footprint.bytesOf(store.entries());
    }

    void measured(Footprint found) {
        footprint = found;
        shedSinceCensus = 0;
        report(0);
    }

    boolean hasDoubled() {
        return store.weight() == Budgeted.UNWEIGHED && footprint.isOutgrownBy(store.entries());
    }

    /** Whether so many entries have been replaced that today's may be unlike those of the last census. */
    boolean hasTurnedOver() {
        return store.weight() == Budgeted.UNWEIGHED && shedSinceCensus > footprint.entries() / 4;
    }

    /** Brings the budget's total up to date, unless it is off by no more than the step. Gives the store's bytes. */
    long report(long step) {
        if (store.entries() <= 0 && footprint.entries() > 0) {
            footprint = Footprint.UNMEASURED;
        }
        long before = reported;
        long now = bytes();
        if (before != LEFT && Math.abs(now - before) > step && REPORTED.compareAndSet(this, before, now)) {
            budget.add(now - before);
        }
        return now;
    }

    /** Evicts about so many bytes, or less, but at least one entry. */
    void shed(long bytes) {
        long entries = store.entries();
        long count = store.weight() != Budgeted.UNWEIGHED
                ? 1
                : Math.max(1, (long) ((double) bytes / footprint.bytesPerEntry()));
        if (entries <= 0 || !store.shedTo(Math.max(0, entries - count))) {
            stuck = true;
        } else if (!warned) {
            warnOfBudget();
        }
        shedSinceCensus += count;
        report(0);
    }
}
