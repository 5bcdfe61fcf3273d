package dev.larder.internal.config.format;

import dev.larder.EvictionPolicy;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Translates cache2k's XML. A cache is the defaults, then the templates that it includes, then its own elements. */
public final class Cache2kFormat {
    private static final int MAX_BLOCKS = 64;

    /** Keys that ask for what Larder always does, or that only steer cache2k's own checks of the file. */
    private static final List<String> IGNORED_FOR_MANAGER = List.of(
            "version",
            "defaultManagerName",
            "skipCheckOnStartup",
            "ignoreAnonymousCache",
            "ignoreMissingCacheConfiguration",
            "properties");

    private static final List<String> IGNORED_FOR_CACHE =
            List.of("name", "sharpExpiry", "strictEviction", "recordModificationTime", "storeByReference");

    private final ConfigNode root;
    private final Classes classes;
    private final Warnings warnings;
    private final Cache2kVariables variables;
    private final Map<String, ConfigNode> templates = new HashMap<>();

    public Cache2kFormat(ConfigNode root, Classes classes, Warnings warnings) {
        this.root = root;
        this.classes = classes;
        this.warnings = warnings;
        this.variables = new Cache2kVariables(root);
    }

    public static String defaultManagerName(ConfigNode root) {
        ConfigNode name = root.peek("defaultManagerName");
        return name == null ? "default" : name.text();
    }

    public Declarations read() {
        Declarations declarations = new Declarations();
        skip(root, IGNORED_FOR_MANAGER);
        blocksIn("templates").forEach(template -> templates.put(nameOf(template), template));
        List<ConfigNode> defaults = new ArrayList<>();
        for (ConfigNode section : root.all("defaults")) {
            section.all("cache").forEach(block -> addWithIncludes(block, defaults));
        }
        declarations.defaults().overlay(new Reading(defaults).read());
        for (ConfigNode cache : blocksIn("caches")) {
            List<ConfigNode> blocks = new ArrayList<>(defaults);
            addWithIncludes(cache, blocks);
            declarations.declare(nameOf(cache), cache, new Reading(blocks).read());
        }
        templates.values().stream()
                .filter(template -> !template.keysAskedFor().contains("include"))
                .forEach(ConfigNode::skip);
        warnings.unknownKeysUnder(root);
        return declarations;
    }

    private static void skip(ConfigNode parent, List<String> names) {
        names.forEach(name -> parent.all(name).forEach(ConfigNode::skip));
    }

    private List<ConfigNode> blocksIn(String section) {
        return root.all(section).stream().flatMap(node -> node.items().stream()).toList();
    }

    /** A block without a name goes by that of its element. */
    private String nameOf(ConfigNode block) {
        ConfigNode name = block.name().equals("cache") ? block.required("name") : block.child("name");
        return name == null ? block.name() : variables.expand(name).text();
    }

    private void addWithIncludes(ConfigNode block, List<ConfigNode> weakestFirst) {
        addWithIncludes(block, weakestFirst, 0);
    }

    private void addWithIncludes(ConfigNode block, List<ConfigNode> weakestFirst, int depth) {
        ConfigNode include = block.child("include");
        for (ConfigNode name : include == null
                ? List.<ConfigNode>of()
                : variables.expand(include).items()) {
            ConfigNode template = templates.get(name.text());
            if (template == null) {
                throw name.badValue("the name of a template in this file");
            }
            if (depth + weakestFirst.size() >= MAX_BLOCKS) {
                throw name.error("leads to more than " + MAX_BLOCKS + " templates. Look for one that includes itself.");
            }
            addWithIncludes(template, weakestFirst, depth + 1);
        }
        weakestFirst.add(block);
    }

    /** The reading of one cache's blocks into its settings. */
    private final class Reading {
        private final List<ConfigNode> blocks;
        private final List<ConfigNode> jcacheSections = new ArrayList<>();
        private final Layer settings = new Layer();

        Reading(List<ConfigNode> weakestFirst) {
            blocks = weakestFirst;
        }

        Layer read() {
            blocks.forEach(this::checkUntranslatedKeys);
            // Once it has a file, cache2k copies nothing unless the file says so, whatever the code asks for.
            settings.set(Setting.STORE_BY_VALUE, false, root);
            settings.set(Setting.EVICTION_POLICY, EvictionPolicy.ADAPTIVE, root);
            settings.set(Setting.UNSTATED_CAPACITY, true, root);
            read(jcacheSections, "copyAlwaysIfRequested", Setting.STORE_BY_VALUE, Scalars::flag);
            read(jcacheSections, "enableStatistics", Setting.STATISTICS, Scalars::flag);
            read(jcacheSections, "enableManagement", Setting.MANAGEMENT, Scalars::flag);
            ConfigNode readThrough = last(jcacheSections, "enableReadThrough");
            if (readThrough != null) {
                // This counts as a default, since only the code can supply the loader.
                settings.set(Setting.READ_THROUGH, Scalars.flag(readThrough), root);
            }
            read(blocks, "keyType", Setting.KEY_TYPE, classes::type);
            read(blocks, "valueType", Setting.VALUE_TYPE, classes::type);
            read(blocks, "entryCapacity", Setting.MAX_ENTRIES, this::capacity);
            readExpiry();
            return settings;
        }

        /** Deals with the keys that become no setting. */
        private void checkUntranslatedKeys(ConfigNode block) {
            Unsupported.LOADER_OR_WRITER.check(block, "loader", "advancedLoader", "asyncLoader", "writer");
            Unsupported.LISTENER.check(block, "listeners", "asyncListeners", "lifecycleListeners");
            Unsupported.EXPIRY_POLICY.check(block, "expiryPolicy");
            Unsupported.WEIGHER.check(block, "weigher", "maximumWeight");
            Unsupported.TICKER.check(block, "timeReference");
            Unsupported.FAILURE_POLICY.check(block, "resiliencePolicy", "exceptionPropagator");
            skip(block, IGNORED_FOR_CACHE);
            warnings.withoutEffect(
                    block,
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
            for (ConfigNode sections : block.all("sections")) {
                Unsupported.FAILURE_POLICY.check(sections, "resilience");
                jcacheSections.addAll(sections.all("jcache"));
                for (ConfigNode section : sections.children()) {
                    ConfigNode type = section.peek("type");
                    if (type != null && type.text().matches(".*\\.JCacheConfig(uration)?")) {
                        jcacheSections.add(section.markRead());
                    }
                }
            }
            jcacheSections.forEach(section -> skip(section, List.of("type", "supportOnlineListenerAttachment")));
        }

        private void readExpiry() {
            ConfigNode afterWrite = last(blocks, "expireAfterWrite");
            ConfigNode eternal = last(blocks, "eternal");
            ConfigNode idle = last(blocks, "idleScanTime");
            boolean isEternal = eternal != null && Scalars.flag(eternal);
            if (eternal != null && isEternal && (afterWrite == null || rank(eternal) > rank(afterWrite))) {
                PeerExpiry.NEVER.storeIn(settings, null, eternal);
                afterWrite = null;
            }
            readRefreshAhead(afterWrite == null ? Duration.ZERO : time(afterWrite));
            if (afterWrite != null) {
                PeerExpiry.afterWrite(time(afterWrite)).storeIn(settings, Setting.Precedence.BOTH_APPLY, afterWrite);
                if (idle != null) {
                    warnings.about(idle, "has no effect beside expireAfterWrite. Idle entries stay until they expire.");
                }
            } else if (idle != null) {
                PeerExpiry.afterUse(time(idle)).storeIn(settings, Setting.Precedence.BOTH_APPLY, idle);
                warnings.about(idle, "becomes sliding expiry: an entry that is unused for this long expires.");
            }
        }

        /** cache2k reloads an entry as it expires. Larder serves no expired entry, so it has to start earlier. */
        private void readRefreshAhead(Duration lifetime) {
            ConfigNode refreshAhead = last(blocks, "refreshAhead");
            if (refreshAhead == null || !Scalars.flag(refreshAhead)) {
                return;
            }
            Duration refreshAfter = lifetime.dividedBy(4).multipliedBy(3);
            if (refreshAfter.isZero() || lifetime.equals(Scalars.FOREVER)) {
                warnings.about(refreshAhead, "has no effect on a cache without expireAfterWrite.");
                return;
            }
            settings.set(Setting.REFRESH_AFTER, refreshAfter, refreshAhead);
            settings.set(Setting.REFRESH_FROM_PEER, true, refreshAhead);
            warnings.about(
                    refreshAhead,
                    "becomes a refresh-after of three quarters of expireAfterWrite: a read after that time reloads the"
                            + " entry in the background, and an entry that nobody reads then expires.");
        }

        private int rank(ConfigNode key) {
            return blocks.lastIndexOf(key.parent());
        }

        private @Nullable Long capacity(ConfigNode node) {
            String expected = "a whole number, at least 1, such as 5000 or 5k";
            if (node.text().equals("-1")) {
                return null;
            }
            Scalars.Amount amount = Scalars.amount(node, expected);
            String unit = amount.unit().toLowerCase(Locale.ROOT);
            if (!amount.isWhole() || amount.times(1) == 0 || !unit.matches("|[kmgt](ib)?")) {
                throw node.badValue(expected);
            }
            if (amount.unit().equals("m")) {
                warnings.about(node, "counts in millions here, but in 60,000s in cache2k. Write M.");
            }
            long entries = amount.times(
                    unit.isEmpty() ? 1 : Scalars.multiple(unit.charAt(0), unit.length() > 1 ? 1024 : 1000));
            return entries == Long.MAX_VALUE ? null : entries;
        }

        private Duration time(ConfigNode node) {
            if (node.text().matches("[\\d_]+M")) {
                warnings.about(node, "counts in minutes here, but in millions of milliseconds in cache2k. Write m.");
            }
            return Scalars.time(node, "ms");
        }

        private <T> void read(
                List<ConfigNode> from, String key, Setting<T> setting, Function<ConfigNode, @Nullable T> reader) {
            ConfigNode node = last(from, key);
            if (node != null) {
                settings.set(setting, reader.apply(node), node);
            }
        }

        private @Nullable ConfigNode last(List<ConfigNode> weakestFirst, String key) {
            ConfigNode last = null;
            for (ConfigNode block : weakestFirst) {
                ConfigNode node = block.child(key);
                last = node == null ? last : node;
            }
            return last == null ? null : variables.expand(last);
        }
    }
}
