/** The store that keeps values on disk. A heap store is its index, and another keeps the values that are read most. */
@NullMarked
package dev.larder.disk;

import org.jspecify.annotations.NullMarked;
