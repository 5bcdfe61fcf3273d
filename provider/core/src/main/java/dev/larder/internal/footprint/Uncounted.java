package dev.larder.internal.footprint;

/** Marks an object that values refer to but do not own, such as the plan of a class. It counts for nothing. */
public interface Uncounted {}
