/** How long calls take while Redis is frozen. */
@NullMarked
package dev.larder.benchmarks.outage;

import org.jspecify.annotations.NullMarked;
