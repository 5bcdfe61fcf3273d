/** Brings other nodes' changes, and expiries, to this node's listeners. */
@NullMarked
package dev.larder.redis.event;

import org.jspecify.annotations.NullMarked;
