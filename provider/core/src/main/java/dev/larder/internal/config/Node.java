package dev.larder.internal.config;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/**
 * A key of a HOCON file, an element or attribute of an XML file, or a part of a property's name.
 *
 * <p>A node remembers whether it was read and which children were asked for. So a format has no list of its keys to
 * keep in step with its code: what is unread at the end is unknown, and the valid keys are those that were asked for.
 */
final class Node {
    static final int DEEPEST = 64;

    private static final int LONGEST_SHOWN = 200;
    private static final Pattern PATH_PART = Pattern.compile("\"([^\"]*)\"|[^.]+");

    enum Kind {
        BLOCK,
        LIST,
        VALUE,
        NULL,
        /** A HOCON substitution that nothing defines, which is an error only if the node is used. */
        UNRESOLVED
    }

    private final @Nullable Node parent;
    private final String name;
    private final String place;
    private final int depth;
    private final List<Node> children = new ArrayList<>(0);
    private final Map<String, List<Node>> byName = new LinkedHashMap<>(0);
    private final Set<String> askedFor = new LinkedHashSet<>(0);
    private Kind kind = Kind.BLOCK;
    private String text = "";
    private boolean read;

    private Node(@Nullable Node parent, String name, String place) {
        this.parent = parent;
        this.name = name;
        this.place = place;
        this.depth = parent == null ? 0 : parent.depth + 1;
    }

    static Node root(String place) {
        return new Node(null, "", place);
    }

    Node add(String childName, String childPlace) {
        if (depth == DEEPEST) {
            throw tooDeep(childPlace);
        }
        Node child = new Node(this, childName, childPlace);
        children.add(child);
        byName.computeIfAbsent(childName, unused -> new ArrayList<>(1)).add(child);
        return child;
    }

    static CacheException tooDeep(String place) {
        return new CacheException(place + ": settings are nested more than " + DEEPEST + " levels deep. Flatten them.");
    }

    void become(Kind newKind, String newText) {
        kind = newKind;
        text = newText.strip();
    }

    String name() {
        return name;
    }

    @Nullable
    Node parent() {
        return parent;
    }

    boolean is(Kind wanted) {
        return kind == wanted;
    }

    boolean isWithin(Node ancestor) {
        return equals(ancestor) || (parent != null && parent.isWithin(ancestor));
    }

    /** The children, none of which counts as read for it. */
    List<Node> children() {
        return children;
    }

    /** The last child of that name, which does not count as read for it. */
    @Nullable
    Node peek(String childName) {
        List<Node> named = byName.get(childName);
        return named == null ? null : named.get(named.size() - 1);
    }

    /** Reads the last child of that name. */
    @Nullable
    Node child(String childName) {
        requireResolved();
        askedFor.add(childName);
        Node child = peek(childName);
        return child == null ? null : child.markRead();
    }

    /** Reads the node at a dotted path. A null on the way stands for everything under it. */
    @Nullable
    Node at(String path) {
        Node node = this;
        for (String part : split(path)) {
            if (node == null || node.is(Kind.NULL)) {
                break;
            }
            node = node.block().child(part);
        }
        return node;
    }

    Node required(String childName) {
        Node child = child(childName);
        if (child == null || child.is(Kind.NULL)) {
            throw children.stream()
                    .filter(other -> !other.read && Spelling.resembles(other.name, childName))
                    .map(misspelt -> misspelt.error(misspelt.whyUnread()))
                    .findFirst()
                    .orElseGet(() -> error("lacks " + childName + ". Add it."));
        }
        return child;
    }

    /** Reads every child of that name. */
    List<Node> all(String childName) {
        askedFor.add(childName);
        return byName.getOrDefault(childName, List.of()).stream()
                .map(Node::markRead)
                .toList();
    }

    /** Reads a list: HOCON's own, numbered properties, or a value with commas. */
    List<Node> items() {
        requireResolved();
        if (kind == Kind.VALUE && children.isEmpty()) {
            Arrays.stream(text.split(",", -1))
                    .filter(item -> !item.isBlank())
                    .forEach(item ->
                            add(Integer.toString(children.size()), place).become(Kind.VALUE, item));
        }
        children.forEach(Node::markRead);
        return children;
    }

    Node block() {
        requireResolved();
        if (kind != Kind.BLOCK) {
            throw error("must be a block of settings, not a single value or a list.");
        }
        return this;
    }

    String text() {
        requireResolved();
        if (kind != Kind.VALUE || text.isEmpty()) {
            throw error("needs a single value.");
        }
        return text;
    }

    private void requireResolved() {
        if (kind == Kind.UNRESOLVED) {
            throw error("uses " + shown(text) + ", which is not defined. Define it in the file, as a system property"
                    + " or as an environment variable.");
        }
    }

    Node markRead() {
        read = true;
        return this;
    }

    /** Takes this node and all under it as dealt with. */
    void skip() {
        read = true;
        children.forEach(Node::skip);
    }

    /** The outermost nodes under this one that nothing has read. */
    List<Node> unread() {
        List<Node> found = new ArrayList<>();
        for (Node child : children) {
            found.addAll(child.read ? child.unread() : List.of(child));
        }
        return found;
    }

    Set<String> keysAskedFor() {
        return askedFor;
    }

    /** Says why an unread node was not read, and what was probably meant. */
    String whyUnread() {
        Set<String> valid = parent == null ? Set.of() : parent.askedFor;
        if (valid.contains(name)) {
            return "is given again further on, and only the last one counts.";
        }
        return "is not a known key."
                + (valid.isEmpty() ? "" : " The nearest valid key is " + Spelling.nearest(name, valid) + ".");
    }

    /** A sentence about this node, which begins with its file, line and key. */
    String say(String predicate) {
        return place + ": " + path() + " " + predicate;
    }

    CacheException error(String predicate) {
        return new CacheException(say(predicate));
    }

    CacheException badValue(String expected) {
        return error("is \"" + shown(text) + "\", but must be " + expected + ".");
    }

    private String path() {
        String label = name.contains(".") ? '"' + shown(name) + '"' : shown(name);
        for (String naming : List.of("@alias", "@name", "name")) {
            Node alias = peek(naming);
            if (alias != null && alias.is(Kind.VALUE)) {
                label += "[" + shown(alias.text) + "]";
            }
        }
        return parent == null || parent.parent == null ? label : parent.path() + "." + label;
    }

    /** Text fit for a message: short, and without the part of a URI that may hold a password. */
    static String shown(String text) {
        int scheme = text.indexOf(":/");
        int end = Math.min(scheme < 0 ? text.length() : scheme + 1, LONGEST_SHOWN);
        return end == text.length() ? text : text.substring(0, end) + "...";
    }

    /** Splits at the dots that are not in quotes. */
    static List<String> split(String path) {
        return PATH_PART
                .matcher(path)
                .results()
                .map(part -> part.group(1) == null ? part.group() : part.group(1))
                .toList();
    }
}
