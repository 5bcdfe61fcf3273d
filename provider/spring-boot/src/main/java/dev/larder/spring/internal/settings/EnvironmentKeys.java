package dev.larder.spring.internal.settings;

import dev.larder.internal.config.FrameworkSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.cache.CacheException;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * Merges the {@code larder.*} keys of Spring's property sources, as Boot's binder would: the strongest source wins key by
 * key, and a list is replaced as a whole. Whether a key or a value is valid is for Larder to say.
 */
public final class EnvironmentKeys {
    private static final String NULL = "null";
    private static final Set<String> BLOCKS = Set.of("expiry", "redis", "local-cache", "disk");

    private EnvironmentKeys() {}

    /** The keys as Larder spells them. An environment variable may refer to one of the cache names in any case. */
    public static Map<String, String> of(ConfigurableEnvironment environment, List<String> cacheNames) {
        List<EnumerablePropertySource<?>> sources = environment.getPropertySources().stream()
                .flatMap(EnvironmentKeys::parts)
                .toList();
        KeyNames names = new KeyNames(cacheNames);
        // First the sources that keep letter case, which teach the names of the caches.
        sources.stream()
                .filter(source -> !(source instanceof SystemEnvironmentPropertySource))
                .forEach(source -> read(source, names));

        NavigableMap<String, String> merged = new TreeMap<>();
        for (int i = sources.size() - 1; i >= 0; i--) {
            Map<String, String> keys = read(sources.get(i), names);
            keys.forEach((key, value) -> makeWay(merged, key, value));
            merged.putAll(keys);
        }
        merged.replaceAll((key, value) -> translate(key, environment.resolveRequiredPlaceholders(value)));
        return merged;
    }

    /** Removes the weaker keys that cannot stand beside this one: its list, what is under it, and values above it. */
    private static void makeWay(NavigableMap<String, String> weaker, String key, String value) {
        String replaced = KeyNames.listOf(key);
        weaker.remove(replaced);
        if (!isEmptyBlock(key, value)) {
            // '/' is the character after '.'.
            weaker.subMap(replaced + ".", replaced + "/").clear();
        }
        for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
            weaker.computeIfPresent(key.substring(0, dot), (block, text) -> isEmptyBlock(block, text) ? text : null);
        }
    }

    private static boolean isEmptyBlock(String key, String value) {
        return !KeyNames.isList(key) && (value.isBlank() || value.strip().equalsIgnoreCase("true"));
    }

    private static Stream<EnumerablePropertySource<?>> parts(PropertySource<?> source) {
        if (source instanceof CompositePropertySource composite) {
            return composite.getPropertySources().stream().flatMap(EnvironmentKeys::parts);
        }
        return source instanceof EnumerablePropertySource<?> listed ? Stream.of(listed) : Stream.empty();
    }

    private static Map<String, String> read(EnumerablePropertySource<?> source, KeyNames names) {
        boolean isVariables = source instanceof SystemEnvironmentPropertySource;
        // Others name things after Larder too, as Kubernetes does with LARDER_PORT for a service of that name.
        boolean isShared =
                isVariables || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
        Map<String, String> keys = new LinkedHashMap<>();
        for (String name : source.getPropertyNames()) {
            String key = isVariables && !name.contains(".") ? names.ofVariable(name) : names.ofProperty(name);
            if (key != null && (!isShared || FrameworkSettings.isMeantForLarder(key))) {
                Object value = source.getProperty(name);
                keys.put(key, value instanceof Map<?, ?> map && map.isEmpty() ? "" : Objects.toString(value, ""));
            }
        }
        return keys;
    }

    /** Spring reads YAML's null as an empty text, so a block is switched with true and false. */
    private static String translate(String key, String value) {
        String word = value.strip().toLowerCase(Locale.ROOT);
        String last = key.substring(key.lastIndexOf('.') + 1);
        if (!BLOCKS.contains(last) || key.equals("larder.caches." + last)) {
            return word.equals(NULL) ? NULL : value;
        }
        if (word.isEmpty() && !last.equals("local-cache")) {
            throw new CacheException("Spring property: " + key + " is empty, which is also how Spring reads YAML's"
                    + " null. Give its settings, or write false to go without the default.");
        }
        return switch (word) {
            case "false", NULL -> NULL;
            case "true" -> "";
            default -> value;
        };
    }
}
