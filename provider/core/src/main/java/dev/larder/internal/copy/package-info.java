/** Store-by-value in the heap: copies that equal the result of a serialization round trip. */
@NullMarked
package dev.larder.internal.copy;

import org.jspecify.annotations.NullMarked;
