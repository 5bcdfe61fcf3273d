/** Publishes the metrics of Larder's caches through Micrometer. */
@NullMarked
package dev.larder.micrometer;

import org.jspecify.annotations.NullMarked;
