package dev.larder.internal.engine.eviction;

import dev.larder.internal.concurrent.SpinLock;

/**
 * The latest insertions, which the adaptive policy does not evict. Each is judged as it leaves the window, so keys that
 * are read only once take little room, and need not wait for the hand.
 *
 * <p>It keeps hashes, and so no key alive. Writers add without a lock; an insertion that is lost by that is left to the
 * hand. This is also the policy's lock, since an insertion and its eviction come together.
 */
final class Window extends SpinLock {
    private static final int[] CLOSED = new int[0];

    /** A ring, whose length is a power of two. Empty until the first eviction. */
    private int[] hashes = CLOSED;

    private int added;
    private int taken;
    private int size;

    /** Returns the number of the insertion. */
    int add(int hash) {
        int number = added++;
        int[] ring = hashes;
        if (ring.length > 0) {
            ring[number & (ring.length - 1)] = hash;
        }
        return number;
    }

    // The methods from here on are for a holder of the lock.

    /** Sets how many insertions are protected, with room for so many more that wait to be taken. */
    void resize(int protect, int waiting) {
        size = protect;
        int length = 2 * Integer.highestOneBit(protect + waiting);
        if (length > hashes.length || 4 * length <= hashes.length) {
            hashes = new int[length];
            taken = added;
        }
    }

    void close() {
        hashes = CLOSED;
    }

    /** The insertions since the one with this number, itself included. */
    long since(int number) {
        // A writer that was paused may have set the count back.
        return Math.abs((long) (added - number));
    }

    boolean protects(int number) {
        return since(number) <= size;
    }

    /** Takes the hashes of up to as many insertions as fit, of those that have left the window, and tells how many. */
    int take(int[] into) {
        int[] ring = hashes;
        int end = added - size;
        int count = Math.min(Math.min(into.length, ring.length - size), end - taken);
        if (count < -size) {
            taken = end;
        }
        if (count <= 0) {
            return 0;
        }
        for (int i = 0; i < count; i++) {
            into[i] = ring[(end - count + i) & (ring.length - 1)];
        }
        taken = end;
        return count;
    }
}
