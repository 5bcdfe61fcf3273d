/** The one path by which values come from a source: shared among readers, and stored unless a write came first. */
@NullMarked
package dev.larder.internal.jcache.load;

import org.jspecify.annotations.NullMarked;
