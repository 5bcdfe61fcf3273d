package dev.larder.internal.footprint;

/**
 * Marks a part of a value that was taken apart to be stored. The items in its arrays are unlike each other, so an
 * estimate counts them all, where a sample could miss the one that matters.
 */
public interface StoredForm {}
