/** The heap that entries retain, and the memory budget of caches that have no bound. */
@NullMarked
package dev.larder.internal.footprint;

import org.jspecify.annotations.NullMarked;
