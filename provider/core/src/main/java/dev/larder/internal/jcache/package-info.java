/** The rules of JCache and of Larder's own operations, written once for every store. */
@NullMarked
package dev.larder.internal.jcache;

import org.jspecify.annotations.NullMarked;
