package dev.larder;

/** Why a value left a cache, as a {@link RemovalListener} is told. */
public enum RemovalCause {
    /** The application removed it, or a reload found that the source no longer has it. */
    REMOVED,

    /**
     * Another value took its place. Or it was loaded but never stored, because its key was written or locked during the
     * load.
     */
    REPLACED,

    /** Its time ran out. */
    EXPIRED,

    /** The cache needed its room. */
    EVICTED,

    /** The cache was cleared or closed. */
    CLEARED
}
