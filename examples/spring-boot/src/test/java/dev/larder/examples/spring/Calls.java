package dev.larder.examples.spring;

import java.util.concurrent.Callable;
import org.springframework.cache.annotation.Cacheable;

/** Cached methods whose body each test supplies. */
public class Calls {
    @Cacheable(cacheNames = "synchronised", key = "#key", sync = true)
    public Object synchronised(String key, Callable<Object> body) throws Exception {
        return body.call();
    }
}
