package dev.larder.examples.spring;

import dev.larder.micrometer.LarderMeterBinder;
import javax.cache.CacheManager;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;

/** Starts the application, takes one tour of its caches, and stops. */
@SpringBootApplication
@EnableCaching
public class Bookshop {
    public static void main(String[] args) {
        try (ConfigurableApplicationContext context = SpringApplication.run(Bookshop.class, args)) {
            context.getBean(Tour.class).take();
        }
    }

    /** The starter makes this bean by itself. */
    @Profile("without-starter")
    // snippet: metrics
    @Bean
    LarderMeterBinder larderMeters(CacheManager jCacheManager) {
        return LarderMeterBinder.forSpringBoot(jCacheManager);
    }
    // end snippet
}
