/**
 * When entries and leases end: their deadlines, and the index that finds those that are due.
 */
@NullMarked
package dev.larder.internal.engine.expiry;

import org.jspecify.annotations.NullMarked;
