package dev.larder.internal.config;

import dev.larder.LarderConfiguration;
import java.net.URI;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;

/** What configuration files and properties say about one cache manager. */
public final class ManagerSettings {
    public static final URI DEFAULT_URI = URI.create("larder:default");

    private ManagerSettings() {}

    public static ManagerSettings load(URI uri, ClassLoader loader, Properties properties) {
        return new ManagerSettings();
    }

    public OptionalLong memoryBudget() {
        return OptionalLong.empty();
    }

    public boolean createsMissingCaches() {
        return false;
    }

    public boolean separateManagers() {
        return false;
    }

    public Set<String> declaredCaches() {
        return Set.of();
    }

    public <K, V> LarderConfiguration<K, V> resolve(String name, @Nullable CompleteConfiguration<K, V> fromCode) {
        return new LarderConfiguration<>(fromCode == null ? new MutableConfiguration<>() : fromCode);
    }

    public boolean isExemptFromBudget(String name) {
        return name.endsWith("default-update-timestamps-region");
    }

    public boolean isCappedByBudget(String name) {
        return false;
    }
}
