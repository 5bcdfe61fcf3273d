/** Finds a manager's configuration files and properties, and combines them with the configuration from code. */
@NullMarked
package dev.larder.internal.config;

import org.jspecify.annotations.NullMarked;
