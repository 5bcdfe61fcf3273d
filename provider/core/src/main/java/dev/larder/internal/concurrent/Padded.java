package dev.larder.internal.concurrent;

/** Keeps a subclass's fields, which threads write all the time, off the cache line of the object before it. */
@SuppressWarnings("UnusedVariable")
public abstract class Padded {
    private int pad0;
    private long pad1, pad2, pad3, pad4, pad5;
}
