/** The cache, its views and its operations: the rules of JCache and Larder's own, written once for every store. */
@NullMarked
package dev.larder.internal.jcache;

import org.jspecify.annotations.NullMarked;
