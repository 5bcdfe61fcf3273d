/**
 * The policies that choose which entry to evict: strict LRU, and an adaptive one.
 */
@NullMarked
package dev.larder.internal.engine.eviction;

import org.jspecify.annotations.NullMarked;
