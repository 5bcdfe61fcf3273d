package dev.larder.release;

import java.nio.file.Path;
import java.util.List;

/** A module that is published, and the packages that its users may see. */
record Published(String folder, String artifact, List<String> api) {
    static final Published CORE = new Published("core", "larder", List.of("dev.larder"));

    static List<Published> all() {
        return List.of(
                CORE,
                new Published(
                        "annotations",
                        "larder-annotations",
                        List.of("dev.larder.annotations.cdi", "dev.larder.annotations.guice")),
                new Published("spring-boot", "larder-spring-boot-starter", List.of("dev.larder.spring")),
                new Published("disk", "larder-disk", List.of()),
                new Published("micrometer", "larder-micrometer", List.of("dev.larder.micrometer")),
                new Published("redis", "larder-redis", List.of()));
    }

    Path jar() {
        return file(".jar");
    }

    Path file(String suffix) {
        return Path.of("..", folder, "target", artifact + "-" + System.getProperty("release.version") + suffix);
    }
}
