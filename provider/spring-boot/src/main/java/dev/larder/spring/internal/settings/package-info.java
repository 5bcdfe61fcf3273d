/** Turns Spring's properties into Larder's keys, and describes those to IDEs. */
@NullMarked
package dev.larder.spring.internal.settings;

import org.jspecify.annotations.NullMarked;
