/** A Spring Boot application that caches in Larder. Only its metrics bean names Larder. */
@NullMarked
package dev.larder.examples.spring;

import org.jspecify.annotations.NullMarked;
