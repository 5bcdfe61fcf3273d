package dev.larder.internal.jcache;

import dev.larder.internal.concurrent.Waits;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** Lets one thread at a time work on a name, so that users' code that runs meanwhile holds up no other name. */
final class Turns {
    private final ConcurrentMap<Object, Turn> taken = new ConcurrentHashMap<>();

    /** One thread's hold on a name, or its finding that it must go on without one. */
    final class Turn {
        private final Object name;
        private final int thread = Waits.currentThread();
        private boolean held;
        private volatile boolean awaited;

        private Turn(Object name) {
            this.name = name;
        }

        /** False if the name's holder cannot go on before this thread does: it is this thread, or waits for it. */
        boolean isHeld() {
            return held;
        }

        void end() {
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
        turn.held = other == null;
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
