package dev.larder.internal.store;

/**
 * The handle of a held key, for the methods of {@link Slots}. It has no methods of its own, so that a store can hand out
 * an object that it already has, and a write allocates nothing.
 */
public abstract class Slot {}
