/**
 * The heap store, which keeps a table, an eviction policy and deadlines in step.
 *
 * <p>Locks are taken in this order: a node (waited for only while no other lock here is held), the eviction lock, the
 * resizer, segments, the deadline index. Callbacks run only under a node, and only a key's own methods under a segment.
 *
 * <p>A change allocates, and calls a key's methods, before it alters anything or between two consistent states. So an
 * {@link Error} leaves the store usable.
 */
@NullMarked
package dev.larder.internal.engine;

import org.jspecify.annotations.NullMarked;
