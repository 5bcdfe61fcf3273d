/** The Spring Boot starter beside Spring's {@code CaffeineCacheManager}. */
@NullMarked
package dev.larder.benchmarks.spring;

import org.jspecify.annotations.NullMarked;
