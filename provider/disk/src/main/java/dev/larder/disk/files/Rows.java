package dev.larder.disk.files;

import java.util.Arrays;

/**
 * Hands out the numbers that records are stored under. They are dense and reused, so filling a cache appends to the
 * database, and a new entry overwrites an evicted one without leaving a tombstone.
 *
 * <p>A row is free, taken or doomed. A doomed row's entry has gone, but its records are still on disk.
 */
final class Rows {
    private static final int[] NONE = {};

    private final Stack free = new Stack();
    private final Stack doomed = new Stack();
    private int end;
    private int taken;

    /** The doomed rows, with those that are being deleted. */
    private volatile int undeleted;

    private static final class Stack {
        private int[] rows = NONE;
        private int size;

        void push(int row) {
            if (size == rows.length) {
                rows = Arrays.copyOf(rows, Math.max(16, size + size / 2));
            }
            rows[size++] = row;
        }

        int[] pop(int most) {
            int[] top = Arrays.copyOfRange(rows, Math.max(0, size - most), size);
            size -= top.length;
            if (size == 0 && rows.length > 1024) {
                rows = NONE;
            }
            return top;
        }
    }

    synchronized int take() {
        taken++;
        return free.size == 0 ? end++ : free.pop(1)[0];
    }

    /** Takes a row that an earlier run has filled. Call it in rising order, and before any {@link #take}. */
    synchronized void adopt(int row) {
        while (end < row) {
            free.push(end++);
        }
        end = row + 1;
        taken++;
    }

    synchronized void doom(int row) {
        doomed.push(row);
        taken--;
        undeleted++;
    }

    int undeleted() {
        return undeleted;
    }

    synchronized boolean noneTaken() {
        return taken == 0;
    }

    /** Doomed rows to delete. They count as undeleted until {@link #endDeleting}. */
    int[] beginDeleting(int most) {
        if (undeleted == 0) {
            return NONE;
        }
        synchronized (this) {
            return doomed.pop(most);
        }
    }

    /** With {@code firstIsTaken}, a new entry has got the first of the rows. */
    void endDeleting(int[] rows, boolean deleted, boolean firstIsTaken) {
        if (rows.length == 0) {
            return;
        }
        synchronized (this) {
            int first = deleted && firstIsTaken ? 1 : 0;
            for (int i = first; i < rows.length; i++) {
                (deleted ? free : doomed).push(rows[i]);
            }
            taken += first;
            undeleted -= deleted ? rows.length : 0;
        }
    }
}
