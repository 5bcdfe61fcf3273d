package dev.larder.micrometer;

/** Whose cache meters Larder's must fit beside. A registry allows one type and one set of tag keys for each name. */
enum Convention {
    /** The tag {@code cache}, and removals as a counter. */
    MICROMETER,
    /** The tags {@code cache} and {@code name}, and removals as a gauge. */
    SPRING_BOOT
}
