/** The parts of the auto-configuration: its conditions, the manager's making, health, Hibernate and hints. */
@NullMarked
package dev.larder.spring.internal.boot;

import org.jspecify.annotations.NullMarked;
