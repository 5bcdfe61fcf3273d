package dev.larder;

/** Why a value left a cache, as a {@link RemovalListener} is told. */
public enum RemovalCause {
    /** The application removed it. */
    REMOVED,

    /** Another value took its place, or it was loaded and a write kept it out. */
    REPLACED,

    /** Its time ran out. */
    EXPIRED,

    /** The cache needed its room. */
    EVICTED,

    /** The cache was cleared or closed. */
    CLEARED
}
