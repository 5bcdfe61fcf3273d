package dev.larder.internal.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates cache2k's XML. A cache is the defaults, then the templates that it includes, then its own elements. */
final class Cache2kFormat {
    private static final int MOST_BLOCKS = 64;

    /** Keys that ask for what Larder always does, or that only steer cache2k's own checks of the file. */
    private static final List<String> MOOT_FOR_MANAGER = List.of(
            "version",
            "defaultManagerName",
            "skipCheckOnStartup",
            "ignoreAnonymousCache",
            "ignoreMissingCacheConfiguration",
            "properties");

    private static final List<String> MOOT_FOR_CACHE =
            List.of("name", "sharpExpiry", "strictEviction", "recordModificationTime", "storeByReference");

    private final Node root;
    private final Classes classes;
    private final Warnings warnings;
    private final Cache2kVariables variables;
    private final Map<String, Node> templates = new HashMap<>();

    Cache2kFormat(Node root, Classes classes, Warnings warnings) {
        this.root = root;
        this.classes = classes;
        this.warnings = warnings;
        this.variables = new Cache2kVariables(root);
    }

    static String defaultManagerName(Node root) {
        Node name = root.peek("defaultManagerName");
        return name == null ? "default" : name.text();
    }

    Declarations read() {
        Declarations declarations = new Declarations();
        skip(root, MOOT_FOR_MANAGER);
        blocksIn("templates").forEach(template -> templates.put(nameOf(template), template));
        List<Node> defaults = new ArrayList<>();
        for (Node section : root.all("defaults")) {
            section.all("cache").forEach(block -> addWithIncludes(block, defaults));
        }
        declarations.defaults().cover(new Reading(defaults).read());
        for (Node cache : blocksIn("caches")) {
            List<Node> blocks = new ArrayList<>(defaults);
            addWithIncludes(cache, blocks);
            declarations.declare(nameOf(cache), cache, new Reading(blocks).read());
        }
        templates.values().stream()
                .filter(template -> !template.keysAskedFor().contains("include"))
                .forEach(Node::skip);
        warnings.unknownKeysUnder(root);
        return declarations;
    }

    private static void skip(Node parent, List<String> names) {
        names.forEach(name -> parent.all(name).forEach(Node::skip));
    }

    private List<Node> blocksIn(String section) {
        return root.all(section).stream().flatMap(node -> node.items().stream()).toList();
    }

    /** A block without a name goes by that of its element. */
    private String nameOf(Node block) {
        Node name = block.name().equals("cache") ? block.required("name") : block.child("name");
        return name == null ? block.name() : variables.expand(name).text();
    }

    private void addWithIncludes(Node block, List<Node> weakestFirst) {
        addWithIncludes(block, weakestFirst, 0);
    }

    private void addWithIncludes(Node block, List<Node> weakestFirst, int depth) {
        Node include = block.child("include");
        for (Node name :
                include == null ? List.<Node>of() : variables.expand(include).items()) {
            Node template = templates.get(name.text());
            if (template == null) {
                throw name.badValue("the name of a template in this file");
            }
            if (depth + weakestFirst.size() >= MOST_BLOCKS) {
                throw name.error(
                        "leads to more than " + MOST_BLOCKS + " templates. Look for one that includes itself.");
            }
            addWithIncludes(template, weakestFirst, depth + 1);
        }
        weakestFirst.add(block);
    }

    /** The reading of one cache's blocks into its settings. */
    private final class Reading {
        private final List<Node> blocks;
        private final List<Node> jcacheSections = new ArrayList<>();
        private final Layer settings = new Layer();

        Reading(List<Node> weakestFirst) {
            blocks = weakestFirst;
        }

        Layer read() {
            blocks.forEach(this::screen);
            // Once it has a file, cache2k copies nothing unless the file says so, whatever the code asks for.
            settings.set(Setting.STORE_BY_VALUE, false, root);
            read(jcacheSections, "copyAlwaysIfRequested", Setting.STORE_BY_VALUE, Values::flag);
            read(jcacheSections, "enableStatistics", Setting.STATISTICS, Values::flag);
            read(jcacheSections, "enableManagement", Setting.MANAGEMENT, Values::flag);
            Node readThrough = last(jcacheSections, "enableReadThrough");
            if (readThrough != null) {
                // This counts as a default, since only the code can supply the loader.
                settings.set(Setting.READ_THROUGH, Values.flag(readThrough), root);
            }
            read(blocks, "keyType", Setting.KEY_TYPE, classes::type);
            read(blocks, "valueType", Setting.VALUE_TYPE, classes::type);
            read(blocks, "entryCapacity", Setting.MAX_ENTRIES, this::capacity);
            readExpiry();
            return settings;
        }

        /** Deals with the keys that become no setting. */
        private void screen(Node block) {
            Refusal.LOADER_OR_WRITER.check(block, "loader", "advancedLoader", "asyncLoader", "writer");
            Refusal.LISTENER.check(block, "listeners", "asyncListeners", "lifecycleListeners");
            Refusal.EXPIRY_POLICY.check(block, "expiryPolicy");
            Refusal.WEIGHER.check(block, "weigher", "maximumWeight");
            Refusal.TICKER.check(block, "timeReference");
            Refusal.FAILURE_POLICY.check(block, "resiliencePolicy", "exceptionPropagator");
            skip(block, MOOT_FOR_CACHE);
            warnings.withoutEffect(
                    block,
                    "refreshAhead",
                    "keepDataAfterExpired",
                    "permitNullValues",
                    "timerLag",
                    "loaderThreadCount",
                    "boostConcurrency",
                    "disableStatistics",
                    "disableMonitoring",
                    "features",
                    "executor",
                    "loaderExecutor",
                    "refreshExecutor",
                    "asyncListenerExecutor",
                    "scheduler");
            for (Node sections : block.all("sections")) {
                Refusal.FAILURE_POLICY.check(sections, "resilience");
                jcacheSections.addAll(sections.all("jcache"));
                for (Node section : sections.children()) {
                    Node type = section.peek("type");
                    if (type != null && type.text().matches(".*\\.JCacheConfig(uration)?")) {
                        jcacheSections.add(section.markRead());
                    }
                }
            }
            jcacheSections.forEach(section -> skip(section, List.of("type", "supportOnlineListenerAttachment")));
        }

        private void readExpiry() {
            Node afterWrite = last(blocks, "expireAfterWrite");
            Node eternal = last(blocks, "eternal");
            Node idle = last(blocks, "idleScanTime");
            boolean isEternal = eternal != null && Values.flag(eternal);
            if (eternal != null && isEternal && (afterWrite == null || rank(eternal) > rank(afterWrite))) {
                PeerExpiry.NEVER.storeIn(settings, null, eternal);
                afterWrite = null;
            }
            if (afterWrite != null) {
                PeerExpiry.afterWrite(time(afterWrite)).storeIn(settings, Setting.Rivalry.BOTH_APPLY, afterWrite);
                if (idle != null) {
                    warnings.about(idle, "has no effect beside expireAfterWrite. Idle entries stay until they expire.");
                }
            } else if (idle != null) {
                PeerExpiry.afterUse(time(idle)).storeIn(settings, Setting.Rivalry.BOTH_APPLY, idle);
                warnings.about(idle, "becomes sliding expiry: an entry that is unused for this long expires.");
            }
        }

        private int rank(Node key) {
            return blocks.lastIndexOf(key.parent());
        }

        private @Nullable Long capacity(Node node) {
            String expected = "a whole number, at least 1, such as 5000 or 5k";
            if (node.text().equals("-1")) {
                return null;
            }
            Values.Amount amount = Values.amount(node, expected);
            String unit = amount.unit().toLowerCase(Locale.ROOT);
            if (!amount.isWhole() || amount.times(1) == 0 || !unit.matches("|[kmgt](ib)?")) {
                throw node.badValue(expected);
            }
            if (amount.unit().equals("m")) {
                warnings.about(node, "counts in millions here, but in 60,000s in cache2k. Write M.");
            }
            long entries =
                    amount.times(unit.isEmpty() ? 1 : Values.multiple(unit.charAt(0), unit.length() > 1 ? 1024 : 1000));
            return entries == Long.MAX_VALUE ? null : entries;
        }

        private Duration time(Node node) {
            if (node.text().matches("[\\d_]+M")) {
                warnings.about(node, "counts in minutes here, but in millions of milliseconds in cache2k. Write m.");
            }
            return Values.time(node, "ms");
        }

        private <T> void read(List<Node> from, String key, Setting<T> setting, Function<Node, @Nullable T> reader) {
            Node node = last(from, key);
            if (node != null) {
                settings.set(setting, reader.apply(node), node);
            }
        }

        private @Nullable Node last(List<Node> weakestFirst, String key) {
            Node last = null;
            for (Node block : weakestFirst) {
                Node node = block.child(key);
                last = node == null ? last : node;
            }
            return last == null ? null : variables.expand(last);
        }
    }
}
