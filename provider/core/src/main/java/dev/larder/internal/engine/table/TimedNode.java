package dev.larder.internal.engine.table;

import dev.larder.internal.concurrent.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A node with room for a deadline. A store makes these from its first deadline on. */
class TimedNode extends Node {
    private static final VarHandle DEADLINE = Handles.field(MethodHandles.lookup(), "deadline", long.class);

    volatile long deadline;

    TimedNode(int hash, Object key, int state, long stamp) {
        super(hash, key, state, stamp);
        DEADLINE.set(this, NO_DEADLINE);
    }

    final long unorderedDeadline() {
        return (long) DEADLINE.getOpaque(this);
    }

    final boolean compareAndSetDeadline(long from, long to) {
        return DEADLINE.compareAndSet(this, from, to);
    }

    static final class Weighed extends TimedNode {
        private long weight;

        Weighed(int hash, Object key, int state, long stamp) {
            super(hash, key, state, stamp);
        }

        @Override
        public boolean hasRoomForWeight() {
            return true;
        }

        @Override
        public long weight() {
            return weight;
        }

        @Override
        public void setWeight(long weight) {
            this.weight = weight;
        }
    }
}
