package dev.larder.spring;

import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.devtools.restart.Restarter;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** An application that caches a value of its own class, and has DevTools restart it twice. */
@Configuration(proxyBeanMethods = false)
@Import(Contexts.Caching.class)
@ImportAutoConfiguration(LarderAutoConfiguration.class)
public class Restarting {
    record Book(int start) implements Serializable {}

    public static void main(String[] unused) throws Exception {
        ApplicationContext context = SpringApplication.run(
                Restarting.class,
                "--spring.cache.cache-names=things",
                "--larder.defaults.store-by-value=true",
                "--larder.defaults.statistics=true",
                "--larder.defaults.expiry.time=1h");
        ClassLoader loader = Restarting.class.getClassLoader();
        @SuppressWarnings("unchecked") // Only this class uses the attribute.
        var loaders =
                (List<WeakReference<ClassLoader>>) Restarter.getInstance().getOrAddAttribute("loaders", ArrayList::new);
        loaders.add(new WeakReference<>(loader));

        Calls calls = context.getBean(Calls.class);
        calls.sync("key", () -> new Book(loaders.size()));
        Book copy = (Book) calls.plain("key", () -> null);
        System.out.println(loader.getClass().getSimpleName() + " read " + copy);

        if (loaders.size() < 3) {
            Restarter.getInstance().restart();
            return;
        }
        try {
            Await.until(() -> {
                System.gc();
                // The JDK's serialization lets go of a class only when it next describes one.
                ObjectStreamClass.lookup(Date.class);
                // Spring Boot itself keeps the very first loader.
                return loaders.get(1).refersTo(null);
            });
            System.out.println("The old classes are gone");
        } finally {
            System.exit(0);
        }
    }
}
