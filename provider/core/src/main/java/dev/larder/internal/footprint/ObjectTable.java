package dev.larder.internal.footprint;

import java.util.Arrays;

/**
 * The objects that a walk has met, numbered in that order, each with its weight. Most values hold only a few, and those
 * are searched in a row, because an object's first identity hash costs more than many compares.
 */
final class ObjectTable {
    private static final int SEARCHED_IN_A_ROW = 32;
    private static final int[] NO_SLOTS = {};

    private Object[] objects = new Object[8];
    private float[] weights = new float[8];
    private int size;

    /** Open addressing, at most half full. A slot holds an object's number plus one. */
    private int[] slots = NO_SLOTS;

    int size() {
        return size;
    }

    Object object(int number) {
        return objects[number];
    }

    float weight(int number) {
        return weights[number];
    }

    /** An object that is met twice is shared, so it stands for itself alone. */
    void dropWeight(int number) {
        weights[number] = 1;
    }

    /** The object's number, or -1. */
    int find(Object object) {
        if (slots.length > 0) {
            return slots[slotOf(object)] - 1;
        }
        for (int i = 0; i < size; i++) {
            if (objects[i] == object) {
                return i;
            }
        }
        return -1;
    }

    /** Adds an object that is not here yet, and gives its number. */
    int add(Object object, float weight) {
        if (size == objects.length) {
            grow();
        }
        objects[size] = object;
        weights[size] = weight;
        if (slots.length > 0) {
            slots[slotOf(object)] = size + 1;
        }
        return size++;
    }

    private void grow() {
        int capacity = size < 4096 ? size * 4 : size * 2;
        objects = Arrays.copyOf(objects, capacity);
        weights = Arrays.copyOf(weights, capacity);
        if (capacity > SEARCHED_IN_A_ROW) {
            slots = new int[capacity * 2];
            for (int i = 0; i < size; i++) {
                slots[slotOf(objects[i])] = i + 1;
            }
        }
    }

    private int slotOf(Object object) {
        int mask = slots.length - 1;
        int slot = System.identityHashCode(object) & mask;
        while (slots[slot] != 0 && objects[slots[slot] - 1] != object) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
