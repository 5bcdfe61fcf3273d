/** Locks, waits, clocks and threads. Nothing here knows of caches. */
@NullMarked
package dev.larder.internal.concurrent;

import org.jspecify.annotations.NullMarked;
