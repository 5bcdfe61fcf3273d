/** Counters, metrics and MBeans. */
@NullMarked
package dev.larder.internal.jcache.stats;

import org.jspecify.annotations.NullMarked;
