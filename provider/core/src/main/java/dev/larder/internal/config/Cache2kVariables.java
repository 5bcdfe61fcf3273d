package dev.larder.internal.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fills in cache2k's {@code ${scope.name:-default}}. */
final class Cache2kVariables {
    private static final int LONGEST_VALUE = 4096;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^{}]*?)(?::-([^{}]*))?}");

    private final Node root;

    Cache2kVariables(Node root) {
        this.root = root;
    }

    /** Replaces the variables in the node's text, for good. */
    Node expand(Node node) {
        return expand(node, 0);
    }

    private Node expand(Node node, int depth) {
        if (!node.is(Node.Kind.VALUE) || !node.text().contains("${")) {
            return node;
        }
        if (depth > Node.DEEPEST) {
            throw node.error("refers to itself, or through more than " + Node.DEEPEST + " variables. Write the value.");
        }
        Matcher variable = VARIABLE.matcher(limited(node, node.text()));
        StringBuilder text = new StringBuilder();
        while (variable.find()) {
            String value = valueOf(variable.group(1), node, depth);
            value = value == null ? variable.group(2) : value;
            if (value == null) {
                throw node.error("uses " + Node.shown(variable.group())
                        + ", which is not defined. Define it, or give it a default after :-.");
            }
            variable.appendReplacement(text, Matcher.quoteReplacement(value));
            limited(node, text);
        }
        node.become(Node.Kind.VALUE, variable.appendTail(text).toString());
        if (node.text().contains("${")) {
            throw node.badValue("free of unfinished and nested variables");
        }
        return node;
    }

    private static CharSequence limited(Node node, CharSequence text) {
        if (text.length() > LONGEST_VALUE) {
            throw node.error("is longer than " + LONGEST_VALUE + " characters with its variables. Shorten it.");
        }
        return text;
    }

    private @Nullable String valueOf(String variable, Node user, int depth) {
        int dot = variable.indexOf('.');
        String scope = dot < 0 ? "properties" : variable.substring(0, dot);
        String name = variable.substring(dot + 1);
        Node found;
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

    private static @Nullable Node enclosing(@Nullable Node node, String element) {
        return node == null || node.name().equals(element) ? node : enclosing(node.parent(), element);
    }

    /** A step of the path is the name of an element, or what the element's own {@code <name>} holds. */
    private static @Nullable Node find(@Nullable Node from, String path) {
        Node node = from;
        for (String step : Node.split(path)) {
            if (node == null) {
                break;
            }
            Node element = node.peek(step);
            node = element != null ? element : named(node, step);
        }
        return node;
    }

    private static @Nullable Node named(Node parent, String wanted) {
        for (Node block : parent.children()) {
            Node name = block.peek("name");
            if (name != null && name.text().equals(wanted)) {
                return block;
            }
        }
        return null;
    }
}
