package dev.larder.internal.config.format;

import dev.larder.EvictionPolicy;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.cache.CacheException;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** Translates Caffeine's {@code caffeine.jcache} block. A cache falls back on {@code default} key by key. */
public final class CaffeineFormat {
    private static final String REFRESH = "policy.refresh.after-write";
    private static final CacheNames NAMES = new CacheNames(
            Set.of(
                    "key-type",
                    "value-type",
                    "store-by-value",
                    "executor",
                    "scheduler",
                    "listeners",
                    "read-through",
                    "write-through",
                    "monitoring",
                    "policy"),
            Set.of(
                    "store-by-value",
                    "read-through",
                    "write-through",
                    "monitoring",
                    "policy",
                    "maximum",
                    "refresh",
                    "eager-expiration",
                    "lazy-expiration"));

    private final ConfigNode root;
    private final ConfigNode jcache;
    private final ConfigNode defaults;
    private final Classes classes;
    private final Warnings warnings;

    public CaffeineFormat(ConfigNode root, Classes classes, Warnings warnings) {
        this.root = root;
        this.jcache = root.required("caffeine").required("jcache").block();
        this.defaults = jcache.required("default").block();
        this.classes = classes;
        this.warnings = warnings;
    }

    public static boolean isIn(ConfigNode root) {
        ConfigNode caffeine = root.peek("caffeine");
        return caffeine != null && (caffeine.is(ConfigNode.Kind.UNRESOLVED) || caffeine.peek("jcache") != null);
    }

    public Declarations read() {
        Declarations declarations = new Declarations();
        // Caffeine lets a configuration from code override every default that JCache has a setter for.
        new Reading(defaults, declarations.defaults()).readWhatCodeCannotSet();
        if (declarations.defaults().get(Setting.MAX_ENTRIES) != null) {
            declarations.defaults().set(Setting.EVICTION_POLICY, EvictionPolicy.ADAPTIVE, root);
        }
        try {
            new Reading(defaults, new Layer()).readAll();
        } catch (CacheException e) {
            // The rest of the default is only for declared caches, each of which meets this error if it applies.
            defaults.skip();
            warnings.log(e.getMessage() + " No cache can use this default.");
        }

        ConfigNode catalogue = jcache.child("listeners");
        for (ConfigNode first : jcache.children()) {
            boolean isCache = first.is(ConfigNode.Kind.BLOCK) || first.is(ConfigNode.Kind.UNRESOLVED);
            if (isCache && !first.equals(defaults) && !first.equals(catalogue)) {
                NAMES.visit(first, (name, node) -> {
                    Layer settings = new Layer();
                    new Reading(node, settings).readAll();
                    declarations.declare(name, node, settings);
                });
            }
        }
        if (catalogue != null) {
            catalogue.children().stream()
                    .filter(listener -> listener.keysAskedFor().isEmpty())
                    .forEach(ConfigNode::skip);
        }
        warnings.unknownKeysUnder(jcache);
        return declarations;
    }

    /** A size of 0 keeps nothing. */
    static void storeSize(ConfigNode size, Layer settings) {
        Long entries = size.is(ConfigNode.Kind.NULL) ? null : Scalars.count(size, 0);
        if (entries != null && entries == 0) {
            PeerExpiry.afterWrite(Duration.ZERO).storeIn(settings, Setting.Precedence.FILE_WINS, size);
        } else {
            settings.set(Setting.MAX_ENTRIES, entries, size);
        }
    }

    /** The reading of one cache's block into its settings. */
    private final class Reading {
        private final ConfigNode cache;
        private final Layer settings;

        /** The keys that gave an expiry. */
        private final List<ConfigNode> expiryKeys = new ArrayList<>();

        Reading(ConfigNode cache, Layer settings) {
            this.cache = cache;
            this.settings = settings;
        }

        void readAll() {
            settings.set(Setting.STORE_BY_VALUE, false, root);
            settings.set(Setting.EVICTION_POLICY, EvictionPolicy.ADAPTIVE, root);
            read("key-type", Setting.KEY_TYPE, classes::type);
            read("value-type", Setting.VALUE_TYPE, classes::type);
            read("store-by-value.enabled", Setting.STORE_BY_VALUE, Scalars::flag);
            read("read-through.loader", Setting.LOADER, node -> classes.factory(node, CacheLoader.class));
            read("write-through.writer", Setting.WRITER, node -> classes.factory(node, CacheWriter.class));
            readSwitch("read-through.enabled", Setting.READ_THROUGH, Setting.LOADER);
            readSwitch("write-through.enabled", Setting.WRITE_THROUGH, Setting.WRITER);
            read(
                    "listeners",
                    Setting.LISTENERS,
                    list -> list.items().stream().map(this::listener).toList());
            ConfigNode copier = value("store-by-value.strategy");
            if (copier != null && !copier.text().endsWith(".jcache.copy.JavaSerializationCopier")) {
                warnings.copierIsReplaced(copier);
            }
            readRest(lazyExpiry());
            if (settings.get(Setting.REFRESH_AFTER) != null && !settings.is(Setting.READ_THROUGH)) {
                ConfigNode refresh = cache.at(REFRESH);
                if (refresh != null && !cache.equals(defaults)) {
                    warnings.about(refresh, "has no effect without read-through, as in Caffeine.");
                }
                settings.forget(List.of(Setting.REFRESH_AFTER));
            }
        }

        void readWhatCodeCannotSet() {
            readRest(PeerExpiry.NEVER);
        }

        private void readRest(PeerExpiry lazy) {
            read("monitoring.statistics", Setting.STATISTICS, Scalars::flag);
            read("monitoring.management", Setting.MANAGEMENT, Scalars::flag);
            ConfigNode nativeStatistics = value("monitoring.native-statistics");
            if (nativeStatistics != null && Scalars.flag(nativeStatistics)) {
                warnings.about(nativeStatistics, "has no effect in Larder. Use monitoring.statistics.");
            }
            for (String key : List.of("executor", "scheduler")) {
                ConfigNode node = value(key);
                if (node != null) {
                    warnings.withoutEffect(node);
                }
            }
            refuse("policy.eager-expiration.variable", Unsupported.EXPIRY_POLICY);
            refuse("policy.maximum.weight", Unsupported.WEIGHER);
            ConfigNode weigher = value("policy.maximum.weigher");
            if (weigher != null) {
                warnings.withoutEffect(weigher);
            }
            read(REFRESH, Setting.REFRESH_AFTER, this::refreshTime);
            read(REFRESH, Setting.REFRESH_FROM_PEER, node -> true);
            readExpiry(lazy);
            readSize();
        }

        private void readSize() {
            ConfigNode size = find("policy.maximum.size");
            if (size != null) {
                storeSize(size, settings);
            }
        }

        /** Without a key, Caffeine takes "eternal" for all three, not "unchanged". */
        private PeerExpiry lazyExpiry() {
            ConfigNode creation = find("policy.lazy-expiration.creation");
            ConfigNode update = find("policy.lazy-expiration.update");
            ConfigNode access = find("policy.lazy-expiration.access");
            PeerExpiry lazy = new PeerExpiry(
                    creation == null ? Scalars.FOREVER : time(creation), lazyTime(update), lazyTime(access));
            if (lazy.isNever()) {
                return PeerExpiry.NEVER;
            }
            for (ConfigNode key : new ConfigNode[] {creation, update, access}) {
                if (key != null) {
                    expiryKeys.add(key);
                }
            }
            if (update == null || access == null) {
                warnings.about(
                        expiryKeys.get(0),
                        "is undone by the next " + (access == null ? "read" : "update")
                                + ", which makes the entry eternal, as in Caffeine. To keep the deadline, set "
                                + (access == null ? "access" : "update") + " = null.");
            }
            return lazy;
        }

        private @Nullable Duration lazyTime(@Nullable ConfigNode node) {
            if (node == null) {
                return Scalars.FOREVER;
            }
            return node.is(ConfigNode.Kind.NULL) ? null : time(node);
        }

        private Duration refreshTime(ConfigNode node) {
            Duration time = time(node);
            if (time.isZero()) {
                throw node.badValue("above zero");
            }
            return time;
        }

        /** Caffeine keeps a deadline for each kind of expiry. Larder keeps one, and an age that it cannot slide past. */
        private void readExpiry(PeerExpiry lazy) {
            PeerExpiry afterWrite = PeerExpiry.afterWrite(eagerTime("after-write"));
            PeerExpiry afterUse = PeerExpiry.afterUse(eagerTime("after-access"));
            if (lazy.isAbsolute()) {
                afterWrite = PeerExpiry.afterWrite(Collections.min(List.of(lazy.creation(), afterWrite.creation())));
            } else if (lazy.isSliding()) {
                afterUse = afterUse.and(lazy);
            } else if (afterWrite.isNever() && afterUse.isNever()) {
                store(lazy);
                return;
            } else {
                warnings.about(
                        expiryKeys.get(expiryKeys.size() - 1),
                        "is combined with lazy-expiration into one deadline, so entries may expire earlier than in"
                                + " Caffeine, but never later. Keep one kind of expiry.");
                store(lazy.and(afterWrite).and(afterUse));
                return;
            }
            PeerExpiry.storeBoth(afterWrite, afterUse, settings, this::expirySource);
        }

        private Duration eagerTime(String key) {
            ConfigNode node = value("policy.eager-expiration." + key);
            if (node == null) {
                return Scalars.FOREVER;
            }
            expiryKeys.add(node);
            return time(node);
        }

        private void store(PeerExpiry expiry) {
            if (!expiry.isNever()) {
                expiry.storeIn(settings, Setting.Precedence.BOTH_APPLY, expirySource());
            }
        }

        private ConfigNode expirySource() {
            return expiryKeys.stream()
                    .filter(key -> key.isWithin(cache))
                    .findFirst()
                    .orElse(expiryKeys.get(0));
        }

        private Duration time(ConfigNode node) {
            if (Scalars.word(node).equals("eternal")) {
                return Scalars.FOREVER;
            }
            if (node.text().matches("[1-9]\\d*")) {
                warnings.about(node, "has no unit, so it counts in milliseconds, as in Caffeine. Add the unit.");
            }
            return Scalars.time(node, "ms");
        }

        private CacheEntryListenerConfiguration<Object, Object> listener(ConfigNode path) {
            ConfigNode listener = root.at(path.text());
            if (listener == null || !listener.is(ConfigNode.Kind.BLOCK)) {
                throw path.badValue("the path of a listener's block, such as caffeine.jcache.listeners.audit");
            }
            return classes.listener(listener);
        }

        /** Off unless stated, whereas Larder's own format takes a loader or writer as a wish to use it. */
        private void readSwitch(String path, Setting<Boolean> setting, Setting<?> needed) {
            if (settings.source(needed) != null) {
                settings.set(setting, false, root);
            }
            read(path, setting, Scalars::flag);
        }

        private void refuse(String path, Unsupported refusal) {
            ConfigNode node = value(path);
            if (node != null) {
                throw refusal.of(node);
            }
        }

        private <T> void read(String path, Setting<T> setting, Function<ConfigNode, T> reader) {
            ConfigNode node = value(path);
            if (node != null) {
                settings.set(setting, reader.apply(node), node);
            }
        }

        private @Nullable ConfigNode value(String path) {
            ConfigNode node = find(path);
            return node == null || node.is(ConfigNode.Kind.NULL) ? null : node;
        }

        private @Nullable ConfigNode find(String path) {
            ConfigNode own = cache.at(path);
            return own == null ? defaults.at(path) : own;
        }
    }
}
