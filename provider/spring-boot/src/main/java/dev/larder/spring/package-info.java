/** Makes Larder the cache of a Spring Boot application. Add the starter and {@code @EnableCaching}; no class here has to be called. */
@NullMarked
package dev.larder.spring;

import org.jspecify.annotations.NullMarked;
