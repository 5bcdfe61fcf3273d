package dev.larder.internal.config.model;

import dev.larder.internal.config.source.ConfigNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What one file, or one set of properties, says. */
public final class Declarations {
    private record Entry(Layer inherited, Layer own) {}

    private final Layer manager = new Layer();
    private final Layer defaults = new Layer();
    private final Map<String, Entry> entries = new LinkedHashMap<>();
    private final Set<String> declared = new LinkedHashSet<>();
    private boolean fromFramework;

    /** Marks these as a framework's properties, whose heap caches store by reference by default. */
    public void markFromFramework() {
        fromFramework = true;
    }

    public boolean isFromFramework() {
        return fromFramework;
    }

    public Layer manager() {
        return manager;
    }

    /** The settings of every cache that has no entry. */
    public Layer defaults() {
        return defaults;
    }

    /** Declares a cache with all its settings. Those written outside its node count as defaults. */
    public void declare(String name, ConfigNode node, Layer settings) {
        if (!declared.add(name)) {
            throw node.error(
                    "declares the cache \"" + ConfigNode.forMessage(name) + "\" a second time. Keep one declaration.");
        }
        entries.put(name, new Entry(settings.within(node, false), settings.within(node, true)));
    }

    /** Gives a cache that the code may create its own defaults, without declaring it. */
    public void addTemplate(String name, Layer settings) {
        entries.putIfAbsent(name, new Entry(settings, new Layer()));
    }

    public Set<String> declared() {
        return declared;
    }

    public Layer inheritedBy(String name) {
        Entry entry = entries.get(name);
        return entry == null ? defaults : entry.inherited();
    }

    public Layer ownedBy(String name) {
        Entry entry = entries.get(name);
        return entry == null ? new Layer() : entry.own();
    }
}
