package dev.larder.examples.spring;

import java.util.Arrays;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the bookshop as a user would. */
final class Application {
    static final String WITHOUT_STARTER = "spring.profiles.active=without-starter";

    private Application() {}

    static ConfigurableApplicationContext start(String... properties) {
        String[] arguments = Arrays.stream(properties).map("--"::concat).toArray(String[]::new);
        return SpringApplication.run(new Class<?>[] {Bookshop.class, Calls.class}, arguments);
    }

    /** Each test class closes its own, since all of these use one cache manager. */
    static ConfigurableApplicationContext startWithoutStarter(String... properties) {
        return start(
                Stream.concat(Stream.of(WITHOUT_STARTER), Stream.of(properties)).toArray(String[]::new));
    }
}
