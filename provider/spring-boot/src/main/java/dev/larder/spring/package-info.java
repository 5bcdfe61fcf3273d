/** Larder behind Spring's cache abstraction. */
@NullMarked
package dev.larder.spring;

import org.jspecify.annotations.NullMarked;
