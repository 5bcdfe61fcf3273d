package dev.larder.internal.config.format;

import dev.larder.internal.config.source.ConfigNode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in cache2k's {@code ${scope.name:-default}}. */
final class Cache2kVariables {
    private static final int MAX_VALUE_LENGTH = 4096;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^{}]*?)(?::-([^{}]*))?}");

    private final ConfigNode root;

    Cache2kVariables(ConfigNode root) {
        this.root = root;
    }

    /** Replaces the variables in the node's text, for good. */
    ConfigNode expand(ConfigNode node) {
        return expand(node, 0);
    }

    private ConfigNode expand(ConfigNode node, int depth) {
        if (!node.is(ConfigNode.Kind.VALUE) || !node.text().contains("${")) {
            return node;
        }
        if (depth > ConfigNode.MAX_DEPTH) {
            throw node.error(
                    "refers to itself, or through more than " + ConfigNode.MAX_DEPTH + " variables. Write the value.");
        }
        Matcher variable = VARIABLE.matcher(limited(node, node.text()));
        StringBuilder text = new StringBuilder();
        while (variable.find()) {
            String value = valueOf(variable.group(1), node, depth);
            value = value == null ? variable.group(2) : value;
            if (value == null) {
                throw node.error("uses " + ConfigNode.forMessage(variable.group())
                        + ", which is not defined. Define it, or give it a default after :-.");
            }
            variable.appendReplacement(text, Matcher.quoteReplacement(value));
            limited(node, text);
        }
        node.setValue(ConfigNode.Kind.VALUE, variable.appendTail(text).toString());
        if (node.text().contains("${")) {
            throw node.badValue("free of unfinished and nested variables");
        }
        return node;
    }

    private static CharSequence limited(ConfigNode node, CharSequence text) {
        if (text.length() > MAX_VALUE_LENGTH) {
            throw node.error("is longer than " + MAX_VALUE_LENGTH + " characters with its variables. Shorten it.");
        }
        return text;
    }

    private @Nullable String valueOf(String variable, ConfigNode user, int depth) {
        int dot = variable.indexOf('.');
        String scope = dot < 0 ? "properties" : variable.substring(0, dot);
        String name = variable.substring(dot + 1);
        ConfigNode found;
        switch (scope.toLowerCase(Locale.ROOT)) {
            case "env" -> {
                return System.getenv(name);
            }
            case "sys" -> {
                return name.isEmpty() ? null : System.getProperty(name);
            }
            case "top" -> found = find(root, name);
            case "properties" -> found = find(root.peek("properties"), name);
            case "" -> found = find(user.parent(), name);
            default -> found = find(enclosing(user, scope), name);
        }
        return found == null ? null : expand(found, depth + 1).text();
    }

    private static @Nullable ConfigNode enclosing(@Nullable ConfigNode node, String element) {
        return node == null || node.name().equals(element) ? node : enclosing(node.parent(), element);
    }

    /** A step of the path is the name of an element, or what the element's own {@code <name>} holds. */
    private static @Nullable ConfigNode find(@Nullable ConfigNode from, String path) {
        ConfigNode node = from;
        for (String step : ConfigNode.split(path)) {
            if (node == null) {
                break;
            }
            ConfigNode element = node.peek(step);
            node = element != null ? element : named(node, step);
        }
        return node;
    }

    private static @Nullable ConfigNode named(ConfigNode parent, String wanted) {
        for (ConfigNode block : parent.children()) {
            ConfigNode name = block.peek("name");
            if (name != null && name.text().equals(wanted)) {
                return block;
            }
        }
        return null;
    }
}
