package dev.larder.internal.concurrent;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for short sections that run no callbacks and never block. It is not reentrant. Release it in a {@code finally}
 * block, since any call can throw an {@link Error}. A class extends it to keep the lock word on the cache line of the
 * fields that it guards.
 */
public class SpinLock {
    private static final VarHandle LOCKED = Handles.field(MethodHandles.lookup(), "locked", int.class);
    private static final int SPINS = 256;
    private static final int YIELDS = 64;
    private static final long NAP_NANOS = 20_000;

    private volatile int locked;

    public final void lock() {
        if (!LOCKED.compareAndSet(this, 0, 1)) {
            for (int attempt = 0; locked != 0 || !LOCKED.compareAndSet(this, 0, 1); attempt++) {
                pause(attempt);
            }
        }
    }

    public final boolean tryLock() {
        return locked == 0 && LOCKED.compareAndSet(this, 0, 1);
    }

    public final void unlock() {
        locked = 0;
    }

    /** Passes time while another thread finishes a short section, giving way more as attempts add up. */
    @SuppressWarnings("ThreadPriorityCheck") // The holder may need this core.
    public static void pause(int attempt) {
        if (attempt < SPINS) {
            Thread.onSpinWait();
        } else if (attempt < SPINS + YIELDS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(NAP_NANOS);
        }
    }
}
