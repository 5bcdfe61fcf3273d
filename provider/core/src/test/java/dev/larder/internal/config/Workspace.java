package dev.larder.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.LarderConfiguration;
import dev.larder.internal.config.model.DiskModule;
import dev.larder.testing.LogRecorder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.cache.expiry.ExpiryPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A folder that is on a class path of its own, and the warnings that reading from it logs. */
abstract class Workspace {

    @TempDir
    Path folder;

    final List<String> warnings = new ArrayList<>();
    final Properties properties = new Properties();
    URLClassLoader loader;

    private final List<String> systemProperties = new ArrayList<>();
    private final Thread testThread = Thread.currentThread();

    @RegisterExtension
    final LogRecorder log = new LogRecorder().onRecord(entry -> {
        if (Thread.currentThread().equals(testThread)) {
            warnings.add(entry.getMessage());
        }
    });

    @BeforeEach
    void open() throws IOException {
        loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, Workspace.class.getClassLoader());
    }

    @AfterEach
    void close() throws IOException {
        systemProperties.forEach(System::clearProperty);
        loader.close();
    }

    void setSystemProperty(String name, String value) {
        systemProperties.add(name);
        System.setProperty(name, value);
    }

    URI write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    URI write(String name, byte[] bytes) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.write(file, bytes).toUri();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes the settings find the disk module, which is enough for a cache that is resolved but not opened. */
    void pretendDiskModule() {
        write(DiskModule.FACTORY_FILE, "");
    }

    static String sample(String name) {
        try (InputStream in = Workspace.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ManagerSettings load(URI uri) {
        return ManagerSettings.load(uri, loader, properties);
    }

    ManagerSettings load(String name, String text) {
        return load(write(name, text));
    }

    ManagerSettings loadDefault() {
        return load(ManagerSettings.DEFAULT_URI);
    }

    ManagerSettings larder(String settings) {
        return load("test.conf", "larder {\n" + settings + "\n}");
    }

    static LarderConfiguration<Object, Object> cache(ManagerSettings settings, String name) {
        return settings.resolve(name, null);
    }

    static ExpiryPolicy expiry(LarderConfiguration<?, ?> configuration) {
        return configuration.getExpiryPolicyFactory().create();
    }
}
