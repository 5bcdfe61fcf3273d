/** A Spring Boot application that caches in Larder. The starter and {@code application.yml} are its whole set-up. */
@NullMarked
package dev.larder.examples.spring;

import org.jspecify.annotations.NullMarked;
