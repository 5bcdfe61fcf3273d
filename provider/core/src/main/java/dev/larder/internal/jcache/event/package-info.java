/** Listeners, and the delivery of events to them in order for each key. */
@NullMarked
package dev.larder.internal.jcache.event;

import org.jspecify.annotations.NullMarked;
