package dev.larder.internal.concurrent;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * An exact count that most threads raise without an atomic instruction, which would cost a fifth of a cache hit. It
 * takes 16 bytes until it is first used.
 *
 * <p>Invariant: only its owner writes a cell. A cell passes, with its count, to another thread only after the owner has
 * ended. A thread that finds its cell taken counts in an adder.
 */
public final class Counter {
    private static final int CELLS = 16;
    private static final int TAKEOVER_ODDS = 256;
    private static final @Nullable Object[] NO_CELLS = new Object[CELLS + 1];
    private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle COUNT = Handles.field(MethodHandles.lookup(), Cell.class, "count", long.class);

    /** The cells, and after them the adder. It is replaced once, under the monitor. */
    private @Nullable Object[] cells = NO_CELLS;

    @SuppressWarnings("UnusedVariable") // The padding keeps two threads' counts off one cache line.
    private static final class Cell {
        final long ownerId;
        long count;
        long pad1, pad2, pad3, pad4, pad5, pad6;
        final WeakReference<Thread> owner;

        Cell(Thread thread, long count) {
            ownerId = thread.getId();
            owner = new WeakReference<>(thread);
            this.count = count;
        }

        boolean isAbandoned() {
            Thread thread = owner.get();
            return thread == null || !thread.isAlive();
        }
    }

    /** Returns a number whose low bits take each value equally often, for work that is due on every so many counts. */
    public long increment() {
        return raise(1);
    }

    public void add(long amount) {
        raise(amount);
    }

    private long raise(long amount) {
        long id = Thread.currentThread().getId();
        if (!(cells[(int) id & (CELLS - 1)] instanceof Cell cell) || cell.ownerId != id) {
            return raiseShared(amount, (int) id & (CELLS - 1));
        }
        long count = cell.count + amount;
        COUNT.setOpaque(cell, count);
        return count;
    }

    private long raiseShared(long amount, int slot) {
        @Nullable Object[] slots = cells;
        if (SLOT.getAcquire(slots, CELLS) == null) {
            slots = allocate();
        }
        ((LongAdder) SLOT.getAcquire(slots, CELLS)).add(amount);
        int random = ThreadLocalRandom.current().nextInt();
        Cell taken = (Cell) SLOT.getAcquire(slots, slot);
        if (taken == null || ((random & (TAKEOVER_ODDS - 1)) == 0 && taken.isAbandoned())) {
            long count = taken == null ? 0 : (long) COUNT.getVolatile(taken);
            SLOT.compareAndSet(slots, slot, taken, new Cell(Thread.currentThread(), count));
        }
        return random;
    }

    private synchronized @Nullable Object[] allocate() {
        if (cells[CELLS] == null) {
            @Nullable Object[] slots = new Object[CELLS + 1];
            SLOT.setRelease(slots, CELLS, new LongAdder());
            cells = slots;
        }
        return cells;
    }

    public synchronized long sum() {
        long sum = cells[CELLS] instanceof LongAdder adder ? adder.sum() : 0;
        for (int slot = 0; slot < CELLS; slot++) {
            Cell cell = (Cell) SLOT.getAcquire(cells, slot);
            sum += cell == null ? 0 : (long) COUNT.getVolatile(cell);
        }
        return sum;
    }

    public synchronized void reset() {
        if (cells[CELLS] instanceof LongAdder adder) {
            adder.add(-sum());
        }
    }
}
