/** Predicts the hit rate at other capacities from a sample of the keys that are read. */
@NullMarked
package dev.larder.internal.sizing;

import org.jspecify.annotations.NullMarked;
