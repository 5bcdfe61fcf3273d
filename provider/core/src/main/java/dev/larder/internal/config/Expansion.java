package dev.larder.internal.config;

import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigObject;
import com.typesafe.config.ConfigRenderOptions;
import com.typesafe.config.ConfigValue;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * Estimates how large HOCON will be once its substitutions are filled in, before they are. Thirty short lines that each
 * double the one before would otherwise fill the heap.
 */
final class Expansion {
    private static final long MOST_CHARACTERS = 4L * ConfigFile.MOST_BYTES;
    private static final int MOST_SUBSTITUTIONS_IN_A_KEY = 100;
    private static final Pattern SUBSTITUTION = Pattern.compile("\\$\\{\\??([^}]{1,500})}");
    private static final Pattern BETWEEN_DEFINITIONS = Pattern.compile(",");

    private final ConfigObject root;
    private final String fileName;

    /** Zero while a value is being measured, which ends a cycle. */
    private final IdentityHashMap<ConfigValue, Long> sizes = new IdentityHashMap<>();

    private Expansion(ConfigObject root, String fileName) {
        this.root = root;
        this.fileName = fileName;
    }

    static void check(ConfigObject root, String fileName) {
        new Expansion(root, fileName).size(root);
    }

    /** Whether the value's very type waits on a substitution. The library tells that only by throwing. */
    @SuppressWarnings("ReturnValueIgnored")
    static boolean isPending(ConfigValue value) {
        try {
            value.valueType();
            if (value instanceof ConfigObject block) {
                block.size();
            }
            return false;
        } catch (ConfigException.NotResolved e) {
            return true;
        }
    }

    static List<String> substitutions(ConfigValue pending) {
        return SUBSTITUTION
                .matcher(pending.render(ConfigRenderOptions.concise()))
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
    }

    private long size(ConfigValue value) {
        Long known = sizes.putIfAbsent(value, 0L);
        if (known != null) {
            return known;
        }
        long size = 1;
        if (isPending(value)) {
            size = pendingSize(value);
        } else if (value instanceof ConfigObject block) {
            for (String key : block.keySet()) {
                size += key.length() + size(Objects.requireNonNull(block.get(key)));
            }
        } else if (value instanceof ConfigList list) {
            for (ConfigValue item : list) {
                size += size(item);
            }
        } else {
            size += String.valueOf(value.unwrapped()).length();
        }
        sizes.put(value, limited(size));
        return size;
    }

    /** A key that is defined several times renders as its definitions, each of which may repeat the one before. */
    @SuppressWarnings("ReferenceEquality")
    private long pendingSize(ConfigValue value) {
        long size = 0;
        int references = 0;
        for (String definition : BETWEEN_DEFINITIONS.split(value.render(ConfigRenderOptions.concise()), -1)) {
            long added = definition.length();
            int selfReferences = 0;
            for (MatchResult reference :
                    SUBSTITUTION.matcher(definition).results().toList()) {
                references++;
                ConfigValue target = find(reference.group(1));
                selfReferences += target == value ? 1 : 0;
                added += target == null ? 0 : size(target);
            }
            size = limited(size * Math.max(1, selfReferences) + added);
        }
        if (references > MOST_SUBSTITUTIONS_IN_A_KEY) {
            throw new CacheException(fileName + " builds one key from more than " + MOST_SUBSTITUTIONS_IN_A_KEY
                    + " substitutions. Write its value in one place.");
        }
        return size;
    }

    private @Nullable ConfigValue find(String path) {
        ConfigValue value = root;
        for (String part : Node.split(path)) {
            if (value == null || isPending(value)) {
                break;
            }
            value = value instanceof ConfigObject block ? block.get(part) : null;
        }
        return value;
    }

    private long limited(long size) {
        if (size > MOST_CHARACTERS) {
            throw new CacheException(fileName + " grows past 4 MiB when its substitutions are filled in. Use fewer.");
        }
        return size;
    }
}
