package dev.larder.internal.manager;

import dev.larder.internal.concurrent.Waits;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time work on a name, so that users' code that runs meanwhile holds up no other name. */
final class NameLocks {
    private final ConcurrentMap<Object, NameLock> taken = new ConcurrentHashMap<>();

    /** The outcome of asking for a name. The thread has the name only if {@link #isHeld}. */
    final class NameLock {
        private final Object name;
        private final int thread = Waits.currentThread();
        private boolean held;
        private volatile boolean awaited;

        // For the lock's own thread alone.
        private boolean lendable;
        private @Nullable NameLock lender;

        private NameLock(Object name) {
            this.name = name;
        }

        /** False if the name's holder cannot go on before this thread does: it is this thread, or waits for it. */
        boolean isHeld() {
            return held;
        }

        /** Lets code that runs under this lock take it, one call at a time. */
        void lendOut() {
            lendable = held;
        }

        void release() {
            if (lender != null) {
                lender.lendable = true;
                return;
            }
            if (held && taken.remove(name, this) && awaited) {
                Waits.wakeAll(this);
            }
        }

        private boolean isOver() {
            return taken.get(name) != this;
        }
    }

    /** Waits for the name, as a lock does through any interrupt. The caller must {@link NameLock#release} the lock. */
    NameLock take(Object name) {
        NameLock nameLock = new NameLock(name);
        NameLock other = taken.putIfAbsent(name, nameLock);
        while (other != null && other.thread != nameLock.thread && outwait(other)) {
            other = taken.putIfAbsent(name, nameLock);
        }
        if (other != null && other.thread == nameLock.thread && other.lendable) {
            other.lendable = false;
            nameLock.lender = other;
        }
        nameLock.held = other == null || nameLock.lender != null;
        return nameLock;
    }

    /** False if the lock's thread waits for this one. */
    private static boolean outwait(NameLock other) {
        other.awaited = true;
        boolean interrupted = false;
        while (true) {
            Waits.awaitUnlessNeeded(other, () -> other.thread, other::isOver);
            if (!Thread.interrupted()) {
                break;
            }
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return other.isOver();
    }
}
