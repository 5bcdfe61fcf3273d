/** The settings that every format is translated into, in layers that override each other. */
@NullMarked
package dev.larder.internal.config.model;

import org.jspecify.annotations.NullMarked;
