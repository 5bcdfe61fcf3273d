package dev.larder.internal.footprint;

import dev.larder.internal.support.IdentityIndex;

/** The objects that a walk has met, numbered in that order. The int that is kept for each holds its weight's bits. */
final class ObjectTable extends IdentityIndex {
    /** Adds an object that is not here yet, and gives its number. */
    int addWithWeight(Object object, float weight) {
        return add(object, Float.floatToRawIntBits(weight));
    }

    float weight(int number) {
        return Float.intBitsToFloat(note(number));
    }

    /** An object that is met twice is shared, so it stands for itself alone. */
    void dropWeight(int number) {
        setNote(number, Float.floatToRawIntBits(1));
    }
}
