package dev.larder.internal.config.source;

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
public final class ConfigNode {
    public static final int MAX_DEPTH = 64;

    private static final int MAX_SHOWN_LENGTH = 200;
    private static final Pattern PATH_PART = Pattern.compile("\"([^\"]*)\"|[^.]+");

    public enum Kind {
        BLOCK,
        LIST,
        VALUE,
        NULL,
        /** A HOCON substitution that nothing defines, which is an error only if the node is used. */
        UNRESOLVED
    }

    private final @Nullable ConfigNode parent;
    private final String name;
    private final String place;
    private final int depth;
    private final List<ConfigNode> children = new ArrayList<>(0);
    private final Map<String, List<ConfigNode>> byName = new LinkedHashMap<>(0);
    private final Set<String> askedFor = new LinkedHashSet<>(0);
    private Kind kind = Kind.BLOCK;
    private String text = "";
    private boolean read;
    private boolean writtenEmpty;

    private ConfigNode(@Nullable ConfigNode parent, String name, String place) {
        this.parent = parent;
        this.name = name;
        this.place = place;
        this.depth = parent == null ? 0 : parent.depth + 1;
    }

    public static ConfigNode root(String place) {
        return new ConfigNode(null, "", place);
    }

    public ConfigNode add(String childName, String childPlace) {
        if (depth == MAX_DEPTH) {
            throw tooDeep(childPlace);
        }
        ConfigNode child = new ConfigNode(this, childName, childPlace);
        children.add(child);
        byName.computeIfAbsent(childName, unused -> new ArrayList<>(1)).add(child);
        return child;
    }

    public static CacheException tooDeep(String place) {
        return new CacheException(
                place + ": settings are nested more than " + MAX_DEPTH + " levels deep. Flatten them.");
    }

    public void setValue(Kind newKind, String newText) {
        kind = newKind;
        text = newText.strip();
    }

    public void markWrittenEmpty() {
        writtenEmpty = true;
    }

    /** Whether this block was written as {@code {}}, even if other lines add keys to it. */
    public boolean wasWrittenEmpty() {
        return writtenEmpty;
    }

    /** Whether this is an empty string or an empty block, which a property cannot tell apart. */
    public boolean isBlank() {
        return text.isEmpty() && children.isEmpty();
    }

    public String name() {
        return name;
    }

    public @Nullable ConfigNode parent() {
        return parent;
    }

    public boolean is(Kind wanted) {
        return kind == wanted;
    }

    public boolean isWithin(ConfigNode ancestor) {
        return equals(ancestor) || (parent != null && parent.isWithin(ancestor));
    }

    /** The children, without marking them as read. */
    public List<ConfigNode> children() {
        return children;
    }

    /** The last child of that name, without marking it as read. */
    public @Nullable ConfigNode peek(String childName) {
        List<ConfigNode> named = byName.get(childName);
        return named == null ? null : named.get(named.size() - 1);
    }

    /** Reads the last child of that name. */
    public @Nullable ConfigNode child(String childName) {
        requireResolved();
        askedFor.add(childName);
        ConfigNode child = peek(childName);
        return child == null ? null : child.markRead();
    }

    /** Reads the node at a dotted path. A null on the way stands for everything under it. */
    public @Nullable ConfigNode at(String path) {
        ConfigNode node = this;
        for (String part : split(path)) {
            if (node == null || node.is(Kind.NULL)) {
                break;
            }
            node = node.block().child(part);
        }
        return node;
    }

    public ConfigNode required(String childName) {
        ConfigNode child = child(childName);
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
    public List<ConfigNode> all(String childName) {
        askedFor.add(childName);
        return byName.getOrDefault(childName, List.of()).stream()
                .map(ConfigNode::markRead)
                .toList();
    }

    /** Reads a list: HOCON's own, numbered properties, or a value with commas. */
    public List<ConfigNode> items() {
        requireResolved();
        if (kind == Kind.VALUE && children.isEmpty()) {
            Arrays.stream(text.split(",", -1))
                    .filter(item -> !item.isBlank())
                    .forEach(item ->
                            add(Integer.toString(children.size()), place).setValue(Kind.VALUE, item));
        }
        children.forEach(ConfigNode::markRead);
        return children;
    }

    public ConfigNode block() {
        requireResolved();
        if (kind != Kind.BLOCK) {
            throw error("must be a block of settings, not a single value or a list.");
        }
        return this;
    }

    public String text() {
        requireResolved();
        if (kind != Kind.VALUE || text.isEmpty()) {
            throw error("needs a single value.");
        }
        return text;
    }

    private void requireResolved() {
        if (kind == Kind.UNRESOLVED) {
            throw error(
                    "uses " + forMessage(text) + ", which is not defined. Define it in the file, as a system property"
                            + " or as an environment variable.");
        }
    }

    public ConfigNode markRead() {
        read = true;
        return this;
    }

    /** Marks this node and everything under it as read. */
    public void skip() {
        read = true;
        children.forEach(ConfigNode::skip);
    }

    /** The outermost nodes under this one that nothing has read. */
    public List<ConfigNode> unread() {
        List<ConfigNode> found = new ArrayList<>();
        for (ConfigNode child : children) {
            found.addAll(child.read ? child.unread() : List.of(child));
        }
        return found;
    }

    public Set<String> keysAskedFor() {
        return askedFor;
    }

    /** Says why an unread node was not read, and what was probably meant. */
    public String whyUnread() {
        Set<String> valid = parent == null ? Set.of() : parent.askedFor;
        if (valid.contains(name)) {
            return "is given again further on, and only the last one counts.";
        }
        String nearest = Spelling.nearest(name, valid);
        if (nearest != null) {
            return "is not a known key. The nearest valid key is " + nearest + ".";
        }
        return "is not a known key." + (valid.isEmpty() ? "" : " The keys here are " + String.join(", ", valid) + ".");
    }

    /** A sentence about this node, which begins with its file, line and key. */
    public String describe(String predicate) {
        return place + ": " + path() + " " + predicate;
    }

    public CacheException error(String predicate) {
        return new CacheException(describe(predicate));
    }

    public CacheException badValue(String expected) {
        return error("is \"" + forMessage(text) + "\", but must be " + expected + ".");
    }

    private String path() {
        String label = name.contains(".") ? '"' + forMessage(name) + '"' : forMessage(name);
        for (String naming : List.of("@alias", "@name", "name")) {
            ConfigNode alias = peek(naming);
            if (alias != null && alias.is(Kind.VALUE)) {
                label += "[" + forMessage(alias.text) + "]";
            }
        }
        return parent == null || parent.parent == null ? label : parent.path() + "." + label;
    }

    /** Text fit for a message: short, and without the part of a URI that may hold a password. */
    public static String forMessage(String text) {
        int scheme = text.indexOf(":/");
        int end = Math.min(scheme < 0 ? text.length() : scheme + 1, MAX_SHOWN_LENGTH);
        return end == text.length() ? text : text.substring(0, end) + "...";
    }

    /** Splits at the dots that are not in quotes. */
    public static List<String> split(String path) {
        return PATH_PART
                .matcher(path)
                .results()
                .map(part -> part.group(1) == null ? part.group() : part.group(1))
                .toList();
    }
}
