package dev.larder.examples.spring;

import java.util.Arrays;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the bookshop as a user would. Each test class closes its own, since all of them use one cache manager. */
final class Application {
    private Application() {}

    static ConfigurableApplicationContext start(String... properties) {
        String[] arguments = Arrays.stream(properties).map("--"::concat).toArray(String[]::new);
        return SpringApplication.run(new Class<?>[] {Bookshop.class, Calls.class}, arguments);
    }
}
