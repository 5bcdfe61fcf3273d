package dev.larder.internal.config;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.Warnings;
import dev.larder.internal.support.ContextLoader;
import java.net.URI;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.Set;
import javax.cache.configuration.CompleteConfiguration;
import javax.cache.configuration.MutableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * What configuration files and properties say about one cache manager. Immutable once loaded.
 *
 * <p>With no file and no property this is on the way from the JVM's start to the first read, so that path loads no
 * parser and links no lambda.
 */
public final class ManagerSettings {
    /** Free of the characters that Micrometer fails to escape in MBean names. */
    public static final URI DEFAULT_URI = URI.create("larder:default");

    private final List<Declarations> weakestFirst;
    private final Warnings warnings;
    private final ClassLoader loader;
    private final Set<String> declared;

    /** The caches that a file or a plain property declares, and not just a framework. */
    private final Set<String> declaredByValue = new HashSet<>();

    private final OptionalLong memoryBudget;
    private final boolean createsMissingCaches;
    private final boolean separateManagers;

    private ManagerSettings(List<Declarations> weakestFirst, Warnings warnings, ClassLoader loader) {
        this.loader = loader;
        this.weakestFirst = weakestFirst;
        this.warnings = warnings;
        Layer manager = new Layer();
        Set<String> names = new LinkedHashSet<>();
        for (Declarations source : weakestFirst) {
            manager.overlay(source.manager());
            names.addAll(source.declared());
            if (!source.isFromFramework()) {
                declaredByValue.addAll(source.declared());
            }
        }
        declared = Collections.unmodifiableSet(names);
        Long budget = manager.get(Setting.MEMORY_BUDGET);
        memoryBudget = budget == null ? OptionalLong.empty() : OptionalLong.of(budget);
        createsMissingCaches = manager.is(Setting.CREATE_MISSING_CACHES);
        separateManagers = manager.is(Setting.SEPARATE_MANAGERS);
        for (String name : declared) {
            settingsOf(name).check();
        }
    }

    /**
     * Reads the file that the URI names, or else those on the class path; then system properties, then the manager's.
     *
     * @throws javax.cache.CacheException if a file is missing, or a setting is wrong or cannot be honoured
     */
    public static ManagerSettings load(URI uri, ClassLoader loader, Properties properties) {
        Warnings warnings = new Warnings();
        // Larder's own loader may be a parent that sees neither the application's files nor the classes in them.
        ClassLoader application = loader.equals(ContextLoader.own()) ? ContextLoader.orOwn() : loader;
        return new ManagerSettings(new SettingsFinder(application, warnings).read(uri, properties), warnings, loader);
    }

    /** The bytes that this manager's unbounded caches share, if they do not share the JVM's budget. */
    public OptionalLong memoryBudget() {
        return memoryBudget;
    }

    public boolean createsMissingCaches() {
        return createsMissingCaches;
    }

    /** Whether every request for a manager gets a new one. */
    public boolean separateManagers() {
        return separateManagers;
    }

    /** The caches that exist from the manager's start. */
    public Set<String> declaredCaches() {
        return declared;
    }

    /**
     * A new configuration: the code's, with the files' settings wherever the code left a default.
     *
     * @throws javax.cache.CacheException if the settings cannot hold together
     */
    @SuppressWarnings("unchecked") // A file names classes, whose type arguments cannot be checked.
    public <K, V> LarderConfiguration<K, V> resolve(String name, @Nullable CompleteConfiguration<K, V> fromCode) {
        LarderConfiguration<K, V> configuration =
                new LarderConfiguration<>(fromCode == null ? new MutableConfiguration<>() : fromCode);
        if (!configuration.isExpirySet() && TimestampsRegion.isNamed(name)) {
            configuration.setExpiry(Expiry.never());
        }
        boolean madeByFramework =
                fromCode instanceof FrameworkSettings.OnDemand || (fromCode == null && declared.contains(name));
        boolean copiesByDefault = !madeByFramework || declaredByValue.contains(name);
        if (!weakestFirst.isEmpty() || !copiesByDefault) {
            settingsOf(name).applyTo((LarderConfiguration<Object, Object>) configuration, copiesByDefault);
        }
        Conflicts.check(name, configuration, loader);
        return configuration;
    }

    public boolean isExemptFromBudget(String name) {
        return TimestampsRegion.isNamed(name);
    }

    /** Whether the cache's byte bound stands for a tier outside the heap, and so may be more than the heap holds. */
    public boolean isCappedByBudget(String name) {
        return !weakestFirst.isEmpty() && settingsOf(name).isCappedByBudget();
    }

    private CacheSettings settingsOf(String name) {
        return new CacheSettings(name, weakestFirst, warnings);
    }
}
