/** Store-by-value. */
@NullMarked
package dev.larder.internal.copy;

import org.jspecify.annotations.NullMarked;
