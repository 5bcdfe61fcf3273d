package dev.larder.internal.config.source;

import java.util.Map;
import java.util.TreeMap;

/** Reads properties into nodes. A name is a path, {@code null} is HOCON's null, and an empty value an empty block. */
public final class PropertyTree {
    private PropertyTree() {}

    /** The root node. Messages about a node begin with {@code origin}, such as "System property". */
    public static ConfigNode of(Map<String, String> properties, String origin) {
        ConfigNode root = ConfigNode.root(origin);
        // Sorted, so that a value comes before the keys that would lie under it, and the clash is found.
        new TreeMap<>(properties).forEach((name, value) -> {
            ConfigNode node = root;
            for (String part : ConfigNode.split(name)) {
                ConfigNode known = node.block().peek(part);
                node = known == null ? node.add(part, origin) : known;
            }
            if (value.isBlank()) {
                node.markWrittenEmpty();
            } else {
                node.setValue(
                        value.strip().equalsIgnoreCase("null") ? ConfigNode.Kind.NULL : ConfigNode.Kind.VALUE, value);
            }
        });
        return root;
    }
}
