package dev.larder.internal.sizing;

import java.util.concurrent.ThreadLocalRandom;

/**
 * Keys in order of last use, which tells how deep a key lay when it is used again.
 *
 * <p>Each use takes the next position, and frees the key's old one. A key's depth is the number of taken positions
 * above its own. When the positions run out, the owner makes a new stack from {@link #keys}.
 */
final class RecencyStack {
    static final int ABSENT = Integer.MAX_VALUE;

    private static final int WORDS_PER_BLOCK = 16;
    private static final int FEWEST_POSITIONS = 256;

    private final int[] keyAt;
    private final long[] taken;
    private final int[] takenInBlock;

    /** Open addressing, at most half full: one more than a key's position, or zero. */
    private final char[] positions;

    /** Random, so that no choice of keys makes long probes. It has no effect on any result. */
    private final int multiplier = ThreadLocalRandom.current().nextInt() | 1;

    private int next;
    private int size;

    /** Takes at most 16,384 distinct keys, oldest first, and leaves room for as many uses again. */
    RecencyStack(int[] keys) {
        int room = Integer.highestOneBit(Math.max(FEWEST_POSITIONS, keys.length * 4 - 1));
        keyAt = new int[room];
        taken = new long[room / Long.SIZE];
        takenInBlock = new int[taken.length / WORDS_PER_BLOCK + 1];
        positions = new char[room * 2];
        for (int key : keys) {
            push(key, slotOf(key));
        }
    }

    boolean isFull() {
        return next == keyAt.length;
    }

    /** Moves the key to the top, and returns how many keys lay above it, or {@link #ABSENT}. */
    int use(int key) {
        int slot = slotOf(key);
        int position = positions[slot] - 1;
        int depth = ABSENT;
        if (position >= 0) {
            taken[position / Long.SIZE] &= ~(1L << position);
            takenInBlock[position / Long.SIZE / WORDS_PER_BLOCK]--;
            size--;
            depth = takenAbove(position);
        }
        push(key, slot);
        return depth;
    }

    /** The keys, oldest first. */
    int[] keys() {
        int[] keys = new int[size];
        int count = 0;
        for (int word = 0; word < taken.length; word++) {
            for (long bits = taken[word]; bits != 0; bits &= bits - 1) {
                keys[count++] = keyAt[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
            }
        }
        return keys;
    }

    private int slotOf(int key) {
        int mask = positions.length - 1;
        int slot = (key * multiplier) >>> Integer.numberOfLeadingZeros(mask);
        while (positions[slot] != 0 && keyAt[positions[slot] - 1] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void push(int key, int slot) {
        keyAt[next] = key;
        taken[next / Long.SIZE] |= 1L << next;
        takenInBlock[next / Long.SIZE / WORDS_PER_BLOCK]++;
        size++;
        positions[slot] = (char) ++next;
    }

    private int takenAbove(int position) {
        int word = position / Long.SIZE;
        int block = word / WORDS_PER_BLOCK;
        int topWord = (next - 1) / Long.SIZE;
        int count = Long.bitCount(taken[word] >>> position);
        for (int i = Math.min(topWord, (block + 1) * WORDS_PER_BLOCK - 1); i > word; i--) {
            count += Long.bitCount(taken[i]);
        }
        for (int i = topWord / WORDS_PER_BLOCK; i > block; i--) {
            count += takenInBlock[i];
        }
        return count;
    }
}
