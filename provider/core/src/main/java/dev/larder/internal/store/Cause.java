package dev.larder.internal.store;

/** Why an entry changed. */
public enum Cause {
    /** A user's put, remove or lock, or an attempt at one that changed nothing. */
    WRITE,
    /** The cached copy was dropped, which is no removal to statistics: a write went around the cache. */
    INVALIDATION,
    /** A source gave the value, or has none any more. */
    LOAD,
    /** A loaded value, reported as the old one, was kept out by a write, a lock or a newer load. */
    SUPERSEDED,
    /** A value, reported as the old one, was not stored because its time was up from the start. */
    EXPIRY_ON_CREATION,
    EXPIRY,
    EVICTION,
    /** The cache was cleared or closed. */
    CLEAR,
    /** Another node created, updated or removed the entry. */
    REMOTE
}
