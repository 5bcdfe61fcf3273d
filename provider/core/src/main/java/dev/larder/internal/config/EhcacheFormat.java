package dev.larder.internal.config;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Translates Ehcache 3's XML. A cache replaces its template's settings element by element. */
final class EhcacheFormat {
    private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^{}]+)}");

    private final Node root;
    private final Classes classes;
    private final Warnings warnings;
    private final Map<String, Node> templates = new HashMap<>();

    /** For each type that has a default copier, whether that makes copies. */
    private final Map<String, Boolean> copiedTypes = new HashMap<>();

    /** The settings of every cache, whatever its template. */
    private final Layer common = new Layer();

    EhcacheFormat(Node root, Classes classes, Warnings warnings) {
        this.root = root;
        this.classes = classes;
        this.warnings = warnings;
    }

    Declarations read() {
        Declarations declarations = new Declarations();
        root.all("cache-template")
                .forEach(node -> templates.put(node.required("@name").text(), node));
        readDefaultCopiers();
        Node jsr107 = readServices();
        for (Node cache : root.all("cache")) {
            Node uses = cache.child("@uses-template");
            Layer settings = readCache(cache, uses == null ? cache : template(uses));
            if (settings.get(Setting.STORE_BY_VALUE) == null) {
                String type = settings.get(Setting.VALUE_TYPE, Object.class).getName();
                settings.set(Setting.STORE_BY_VALUE, copiedTypes.getOrDefault(type, false), root);
            }
            declarations.declare(cache.required("@alias").text(), cache, settings);
        }
        declarations.defaults().cover(common);
        if (jsr107 != null) {
            readTemplatesForCode(jsr107, declarations);
        }
        // A template that nothing uses has no keys read but its name, and no say.
        templates.values().stream()
                .filter(template -> !template.keysAskedFor().contains("expiry"))
                .forEach(Node::skip);
        warnings.withoutEffect(
                root,
                "persistence",
                "default-serializers",
                "thread-pools",
                "event-dispatch",
                "write-behind",
                "heap-store",
                "disk-store");
        root.all("shared-resources").forEach(Node::skip);
        warnings.unknownKeysUnder(root);
        return declarations;
    }

    private @Nullable Node readServices() {
        Node jsr107 = null;
        for (Node service : root.all("service")) {
            Refusal.CLUSTERING.check(service, "cluster");
            Refusal.TRANSACTIONS.check(service, "jta-tm");
            Node defaults = service.child("defaults");
            if (defaults != null) {
                jsr107 = defaults;
                readMonitoring(defaults, common);
                // Larder's atomic operations always follow JCache, which is also Ehcache's default.
                Node atomics = defaults.child("@jsr-107-compliant-atomics");
                if (atomics != null && !Values.flag(atomics)) {
                    warnings.withoutEffect(atomics);
                }
            }
        }
        return jsr107;
    }

    private void readTemplatesForCode(Node jsr107, Declarations declarations) {
        Node fallback = jsr107.child("@default-template");
        if (fallback != null) {
            declarations.defaults().cover(readCache(template(fallback), template(fallback)));
        }
        for (Node cache : jsr107.all("cache")) {
            Node template = template(cache.required("@template"));
            declarations.anticipate(cache.required("@name").text(), readCache(template, template));
        }
    }

    private void readDefaultCopiers() {
        for (Node copiers : root.all("default-copiers")) {
            copiers.all("copier")
                    .forEach(copier -> copiedTypes.put(copier.required("@type").text(), copies(copier)));
        }
        common.set(
                Setting.UNCOPIED_TYPES,
                copiedTypes.entrySet().stream()
                        .filter(type -> !type.getValue())
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()),
                root);
    }

    private Node template(Node reference) {
        Node template = templates.get(reference.text());
        if (template == null) {
            throw reference.badValue("the name of a cache-template in this file");
        }
        return template;
    }

    private Layer readCache(Node cache, Node template) {
        Layer settings = new Layer().cover(common);
        for (Node block : List.of(template, cache)) {
            Refusal.LISTENER.check(Objects.requireNonNullElse(block.child("listeners"), Node.root("")), "listener");
            Refusal.LOADER_OR_WRITER.check(block, "loader-writer");
            Refusal.CLUSTERING.check(block, "clustered-store");
            Refusal.TRANSACTIONS.check(block, "xa-store");
            warnings.withoutEffect(
                    block, "eviction-advisor", "resilience", "heap-store-settings", "disk-store-settings");
        }
        Node keyType = choose(cache, template, "key-type");
        Node valueType = choose(cache, template, "value-type");
        Node expiry = choose(cache, template, "expiry");
        Node tiers = choose(cache, template, "heap", "resources");
        Node mbeans = choose(cache, template, "mbeans");
        if (expiry != null) {
            expiry(expiry).storeIn(settings, Setting.Rivalry.FILE_WINS, expiry);
        }
        // A tier outside the heap holds serialised copies, unless the values need a serialiser that Larder lacks.
        if (tiers != null
                && readTiers(tiers, settings)
                && (valueType == null || valueType.peek("@serializer") == null)) {
            settings.set(Setting.STORE_BY_VALUE, true, tiers);
        }
        readTypes(keyType, valueType, settings);
        if (mbeans != null) {
            readMonitoring(mbeans, settings);
        }
        return settings;
    }

    /** The cache's element of one of these names, or else the template's. */
    private static @Nullable Node choose(Node cache, Node template, String... names) {
        Node chosen = null;
        for (Node block : List.of(template, cache)) {
            for (String name : names) {
                Node element = block.child(name);
                if (element != null) {
                    if (chosen != null && !chosen.equals(element)) {
                        chosen.skip();
                    }
                    chosen = element;
                }
            }
        }
        return chosen;
    }

    private void readTypes(@Nullable Node keyType, @Nullable Node valueType, Layer settings) {
        Node keyCopier = readType(keyType, Setting.KEY_TYPE, settings);
        Node valueCopier = readType(valueType, Setting.VALUE_TYPE, settings);
        if (valueCopier != null && !settings.get(Setting.STORE_BY_VALUE, false)) {
            settings.set(Setting.STORE_BY_VALUE, copies(valueCopier), valueCopier);
        }
        if (keyCopier != null && copies(keyCopier) && !settings.get(Setting.STORE_BY_VALUE, false)) {
            warnings.about(keyCopier, "has no effect: Larder copies keys if, and only if, it copies values.");
        }
    }

    /** Returns the type's copier. */
    private @Nullable Node readType(@Nullable Node type, Setting<Class<?>> setting, Layer settings) {
        if (type == null) {
            return null;
        }
        settings.set(setting, type.is(Node.Kind.VALUE) ? classes.type(type) : Object.class, type);
        warnings.withoutEffect(type, "@serializer");
        return type.child("@copier");
    }

    private boolean copies(Node copier) {
        if (copier.text().equals("org.ehcache.impl.copy.IdentityCopier")) {
            return false;
        }
        if (!copier.text().equals("org.ehcache.impl.copy.SerializingCopier")) {
            warnings.copierIsReplaced(copier);
        }
        return true;
    }

    private static void readMonitoring(Node node, Layer settings) {
        Node statistics = node.child("@enable-statistics");
        if (statistics != null) {
            settings.set(Setting.STATISTICS, Values.flag(statistics), statistics);
        }
        Node management = node.child("@enable-management");
        if (management != null) {
            settings.set(Setting.MANAGEMENT, Values.flag(management), management);
        }
    }

    private static PeerExpiry expiry(Node expiry) {
        Refusal.EXPIRY_POLICY.check(expiry, "class");
        Node ttl = expiry.child("ttl");
        Node tti = expiry.child("tti");
        Node none = expiry.child("none");
        if ((ttl == null ? 0 : 1) + (tti == null ? 0 : 1) + (none == null ? 0 : 1) != 1) {
            throw expiry.error("must hold exactly one of ttl, tti and none.");
        }
        if (ttl != null) {
            return PeerExpiry.afterWrite(time(ttl));
        }
        return tti != null ? PeerExpiry.afterUse(time(tti)) : PeerExpiry.NEVER;
    }

    private static Duration time(Node node) {
        Duration unit = Duration.ofSeconds(1);
        Node unitName = node.child("@unit");
        if (unitName != null) {
            unit = Values.timeUnit(unitName.text());
            if (unit == null) {
                throw unitName.badValue("nanos, micros, millis, seconds, minutes, hours or days");
            }
        }
        return Duration.ofNanos(number(node, unit.toNanos()));
    }

    /**
     * Ehcache keeps every entry in its lowest tier, and the tiers above only cache that one. So the lowest alone bounds
     * the cache. Returns whether it is outside the heap.
     */
    private boolean readTiers(Node resources, Layer settings) {
        Node lowest = resources;
        if (resources.name().equals("resources")) {
            Refusal.CLUSTERING.check(resources, "clustered", "clustered-dedicated", "clustered-shared");
            lowest = null;
            for (String name : List.of("Heap", "Offheap", "Disk")) {
                Node tier = tier(resources, name);
                if (tier != null) {
                    if (lowest != null) {
                        lowest.skip();
                    }
                    lowest = tier;
                }
            }
            if (lowest == null) {
                return false;
            }
        }
        Node persistent = lowest.child("@persistent");
        if (persistent != null && Values.flag(persistent)) {
            throw Refusal.PERSISTENCE.of(persistent);
        }
        boolean inHeap = lowest.name().equals("heap");
        Node unit = lowest.child("@unit");
        if (inHeap && (unit == null || Values.word(unit).equals("entries"))) {
            settings.set(Setting.MAX_ENTRIES, number(lowest, 1), lowest);
        } else {
            settings.set(Setting.MAX_BYTES, number(lowest, unit == null ? 1 : bytesPer(unit)), lowest);
        }
        if (!inHeap) {
            settings.set(Setting.CAPPED_BY_BUDGET, true, lowest);
            warnings.about(
                    lowest,
                    "becomes a bound on bytes in the heap, within the memory budget: Larder has no other tier. Check"
                            + " that the heap is large enough, or set larder.memory-budget.");
        }
        return !inHeap;
    }

    /** The cache's own tier of that kind, or the manager's if the cache shares it. */
    private @Nullable Node tier(Node resources, String kind) {
        String name = Character.toLowerCase(kind.charAt(0)) + kind.substring(1);
        Node share = resources.child("shared" + kind);
        if (share == null) {
            return resources.child(name);
        }
        warnings.about(share, "gives this cache a bound of its own, as large as the whole shared tier.");
        return root.required("shared-resources").required(name);
    }

    private static long bytesPer(Node unit) {
        String name = Values.word(unit);
        if (!name.matches("[kmgtp]?b")) {
            throw unit.badValue("B, kB, MB, GB, TB or PB, or entries for the heap");
        }
        return name.length() == 1 ? 1 : Values.multiple(name.charAt(0), 1024);
    }

    /** A positive number, or a system property that holds one, times a unit. */
    private static long number(Node node, long unit) {
        Matcher property = PROPERTY.matcher(node.text());
        if (property.matches()) {
            String value = System.getProperty(property.group(1));
            if (value == null) {
                throw node.error("uses the system property " + Node.shown(property.group(1))
                        + ", which is not set. Set it, or write the number.");
            }
            node.become(Node.Kind.VALUE, value);
        }
        return Values.product(Values.count(node, 1), unit);
    }
}
