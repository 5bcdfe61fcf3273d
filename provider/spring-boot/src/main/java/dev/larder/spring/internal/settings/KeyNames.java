package dev.larder.spring.internal.settings;

import dev.larder.internal.config.FrameworkSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns Spring's relaxed spellings, such as {@code maxEntries} and {@code MAX_ENTRIES}, into Larder's. A name that is
 * no spelling of any key stays as it is, for Larder to report.
 *
 * <p>A cache's name may have dots, so its key is the longest known one that ends the property.
 */
final class KeyNames {
    private static final Pattern ELEMENT = Pattern.compile("\\[([^\\]]*)]|\"([^\"]*)\"|[^.\\[]+");
    private static final Pattern LIST = Pattern.compile("(.*\\.(?:listeners|allowed-packages))(\\.\\d.*)?");

    private final Map<String, String> managerKeys = byLetters(FrameworkSettings.managerKeys());
    private final Map<String, String> cacheKeys = byLetters(FrameworkSettings.cacheKeys());
    private final Map<String, String> listenerKeys =
            byLetters(Set.of("class", "filter", "synchronous", "old-value-required"));

    /** Each cache's name, with the one way in which its keys write it. */
    private final Map<String, String> caches = new LinkedHashMap<>();

    KeyNames(List<String> cacheNames) {
        cacheNames.forEach(name -> caches.put(name, quoted(name)));
    }

    /** Whether the key is a list, or an item of one. */
    static boolean isList(String key) {
        return LIST.matcher(key).matches();
    }

    /** The list that the key is an item of, or else the key. */
    static String listOf(String key) {
        Matcher item = LIST.matcher(key);
        return item.matches() ? item.group(1) : key;
    }

    /** Null for a property that is not Larder's. */
    @Nullable
    String ofProperty(String name) {
        return of(
                ELEMENT.matcher(name)
                        .results()
                        .map(part -> part.group(1) != null
                                ? quoted(part.group(1))
                                : part.group(2) != null ? quoted(part.group(2)) : part.group())
                        .toList(),
                true);
    }

    @Nullable
    String ofVariable(String name) {
        return of(
                Stream.of(name.toLowerCase(Locale.ROOT).split("_", -1))
                        .filter(part -> !part.isEmpty())
                        .toList(),
                false);
    }

    private @Nullable String of(List<String> path, boolean keepsCase) {
        if (path.size() < 2 || !path.get(0).equalsIgnoreCase("larder")) {
            return null;
        }
        List<String> rest = path.subList(2, path.size());
        String section = letters(path.get(1));
        if (rest.isEmpty() || !Set.of("defaults", "caches").contains(section)) {
            String written = String.join(".", path.subList(1, path.size()));
            return "larder." + managerKeys.getOrDefault(letters(written), written);
        }
        if (section.equals("defaults")) {
            return "larder.defaults." + Objects.requireNonNullElse(cacheKey(rest), String.join(".", rest));
        }
        for (int end = 1; end < rest.size(); end++) {
            String key = cacheKey(rest.subList(end, rest.size()));
            if (key != null) {
                return "larder.caches." + cache(rest.subList(0, end), keepsCase) + "." + key;
            }
        }
        return "larder.caches." + cache(rest, keepsCase);
    }

    private @Nullable String cacheKey(List<String> path) {
        int index = 0;
        while (index < path.size() && !path.get(index).matches("\\d+")) {
            index++;
        }
        String key = cacheKeys.get(letters(String.join("", path.subList(0, index))));
        if (key == null || index == path.size()) {
            return key;
        }
        String ofItem = String.join(".", path.subList(index + 1, path.size()));
        return key + "." + path.get(index)
                + (ofItem.isEmpty() ? "" : "." + listenerKeys.getOrDefault(letters(ofItem), ofItem));
    }

    private String cache(List<String> path, boolean keepsCase) {
        String written = String.join(".", path);
        if (keepsCase) {
            return caches.computeIfAbsent(written.replace("\"", ""), name -> written);
        }
        return caches.entrySet().stream()
                .filter(known -> letters(known.getKey()).equals(letters(written)))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(written);
    }

    private static String quoted(String element) {
        return element.contains(".") ? '"' + element + '"' : element;
    }

    private static Map<String, String> byLetters(Set<String> keys) {
        return keys.stream().collect(Collectors.toMap(KeyNames::letters, key -> key));
    }

    private static String letters(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\d]", "");
    }
}
