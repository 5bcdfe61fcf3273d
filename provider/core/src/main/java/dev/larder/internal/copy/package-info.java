/** Store-by-value, and the estimate of the heap that a key or value retains. */
@NullMarked
package dev.larder.internal.copy;

import org.jspecify.annotations.NullMarked;
