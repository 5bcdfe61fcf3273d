/** What a lock-free read can see of a racing write, on a processor and a compiler that reorder memory accesses. */
@NullMarked
package dev.larder.stress;

import org.jspecify.annotations.NullMarked;
