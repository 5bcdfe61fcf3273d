package dev.larder.internal.store;

import org.jspecify.annotations.Nullable;

/** A load's claim to store its result, which {@link Store#beginLoads} fills in and any write of the key outdates. */
public class Ticket {
    /** The version of a load that has no claim, and so is not stored. */
    public static final long NONE = Snapshot.ANY_VERSION;

    /** As {@link #NONE}, because another node is loading the key. */
    public static final long LOADING_ELSEWHERE = NONE + 1;

    public final Object key;

    /** The version that the value will have. It compares with {@link History#mark}, and tells the load's start. */
    public volatile long version = NONE;

    /** A value that makes the load needless, in stored form. */
    public @Nullable Object found;

    public Ticket(Object key) {
        this.key = key;
    }

    public final boolean isGranted() {
        return version > LOADING_ELSEWHERE;
    }
}
