package dev.larder.internal.copy;

/** Estimates the heap that a key or value retains. */
public final class Sizes {
    private Sizes() {}

    /** The bytes retained by a stored form or by a plain object. Never throws. */
    public static long estimate(Object storedOrPlain) {
        if (storedOrPlain instanceof String text) {
            return 48 + 2L * text.length();
        }
        return storedOrPlain instanceof byte[] bytes ? 24L + bytes.length : 64;
    }
}
