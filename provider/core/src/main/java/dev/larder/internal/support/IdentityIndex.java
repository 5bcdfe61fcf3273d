package dev.larder.internal.support;

import java.util.Arrays;

/**
 * Numbers objects in the order they are added, and keeps an int for each. Most values hold only a few objects, and
 * those are searched one by one, because an object's first identity hash costs more than many compares.
 */
public class IdentityIndex {
    private static final int SEARCHED_IN_A_ROW = 32;
    private static final int[] NO_TABLE = {};

    private Object[] objects = new Object[8];
    private int[] notes = new int[8];
    private int size;

    /** Open addressing, at most half full. A slot holds an object's number plus one. */
    private int[] table = NO_TABLE;

    public final int size() {
        return size;
    }

    public final Object object(int number) {
        return objects[number];
    }

    public final int note(int number) {
        return notes[number];
    }

    public final void setNote(int number, int note) {
        notes[number] = note;
    }

    /** The object's number, or -1. */
    public final int find(Object object) {
        if (table.length > 0) {
            return table[slotOf(object)] - 1;
        }
        for (int i = 0; i < size; i++) {
            if (objects[i] == object) {
                return i;
            }
        }
        return -1;
    }

    /** Adds an object that is not here yet, and gives its number. */
    public final int add(Object object, int note) {
        if (size == objects.length) {
            grow();
        }
        objects[size] = object;
        notes[size] = note;
        if (table.length > 0) {
            table[slotOf(object)] = size + 1;
        }
        return size++;
    }

    private void grow() {
        int capacity = size < 4096 ? size * 4 : size * 2;
        objects = Arrays.copyOf(objects, capacity);
        notes = Arrays.copyOf(notes, capacity);
        if (capacity > SEARCHED_IN_A_ROW) {
            table = new int[capacity * 2];
            for (int i = 0; i < size; i++) {
                table[slotOf(objects[i])] = i + 1;
            }
        }
    }

    private int slotOf(Object object) {
        int mask = table.length - 1;
        int slot = System.identityHashCode(object) & mask;
        while (table[slot] != 0 && objects[table[slot] - 1] != object) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
