package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Waits;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.jspecify.annotations.Nullable;

/** Lets one thread at a time work on a name, so that users' code that runs meanwhile holds up no other name. */
final class Turns {
    private final ConcurrentMap<Object, Turn> taken = new ConcurrentHashMap<>();

    /** One thread's hold on a name, or its finding that it must go on without one. */
    final class Turn {
        private final Object name;
        private final int thread = Waits.currentThread();
        private boolean held;
        private volatile boolean awaited;

        // For the turn's own thread alone.
        private boolean lendable;
        private @Nullable Turn lender;

        private Turn(Object name) {
            this.name = name;
        }

        /** False if the name's holder cannot go on before this thread does: it is this thread, or waits for it. */
        boolean isHeld() {
            return held;
        }

        /** Lets code that runs in this turn take it, one call at a time. */
        void lendOut() {
            lendable = held;
        }

        void end() {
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

    /** Waits for the name, as a lock does through any interrupt. The caller must {@link Turn#end} the turn. */
    Turn take(Object name) {
        Turn turn = new Turn(name);
        Turn other = taken.putIfAbsent(name, turn);
        while (other != null && other.thread != turn.thread && outwait(other)) {
            other = taken.putIfAbsent(name, turn);
        }
        if (other != null && other.thread == turn.thread && other.lendable) {
            other.lendable = false;
            turn.lender = other;
        }
        turn.held = other == null || turn.lender != null;
        return turn;
    }

    /** False if the turn's thread waits for this one. */
    private static boolean outwait(Turn other) {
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
