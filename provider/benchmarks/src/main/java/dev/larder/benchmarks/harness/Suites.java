package dev.larder.benchmarks.harness;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds suites by the naming rule in {@link Suite}. */
final class Suites {
    private static final String PACKAGE = "dev.larder.benchmarks";

    private Suites() {}

    static List<String> names() {
        try (Stream<Path> packages = Files.list(classes().resolve(PACKAGE.replace('.', '/')))) {
            return packages.filter(folder -> Files.exists(folder.resolve(simpleName(nameOf(folder)) + ".class")))
                    .map(Suites::nameOf)
                    .sorted()
                    .toList();
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("The benchmarks run from their folder of classes, not from a jar.", e);
        }
    }

    static Suite create(String name) throws ReflectiveOperationException {
        return Class.forName(PACKAGE + "." + name + "." + simpleName(name))
                .asSubclass(Suite.class)
                .getConstructor()
                .newInstance();
    }

    private static Path classes() throws URISyntaxException {
        return Path.of(
                Suites.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    private static String nameOf(Path folder) {
        return String.valueOf(folder.getFileName());
    }

    private static String simpleName(String name) {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Suite";
    }
}
