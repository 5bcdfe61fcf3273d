/** Keys and values as bytes, for the stores outside the heap. {@code docs/redis-format.md} describes the bytes. */
@NullMarked
package dev.larder.internal.encoding;

import org.jspecify.annotations.NullMarked;
