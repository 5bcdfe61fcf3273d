package dev.larder.internal.engine.eviction;

/**
 * The adaptive policy's record of an entry, packed into the node's {@code usage}: whether it was used since the last
 * look, its stage, its score and a time.
 *
 * <p>A hit that races with the hand may put the older record back, which costs one observation.
 */
final class Usage {
    static final long USED = 1;

    /** Not looked at yet. The time is the number of its insertion. */
    static final int NEW = 0;

    /** Out of the window, and waiting for the hand. The time is the tick at which it left the window. */
    static final int ON_TRIAL = 1;

    /** The time is the tick at which the hand first came to it, or last found it used. */
    static final int RESIDENT = 2;

    private Usage() {}

    static long of(int stage, int score, int time) {
        return (long) time << Integer.SIZE | score << 3 | stage << 1;
    }

    static int used(long usage) {
        return (int) (usage & USED);
    }

    static int stage(long usage) {
        return (int) usage >> 1 & 3;
    }

    static int score(long usage) {
        return (int) usage >> 3;
    }

    static int time(long usage) {
        return (int) (usage >> Integer.SIZE);
    }
}
