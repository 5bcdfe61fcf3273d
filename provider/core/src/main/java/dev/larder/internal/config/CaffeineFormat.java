package dev.larder.internal.config;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.cache.configuration.CacheEntryListenerConfiguration;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** Translates Caffeine's {@code caffeine.jcache} block. A cache falls back on {@code default} key by key. */
final class CaffeineFormat {
    private static final Set<String> BLOCK_KEYS =
            Set.of("policy", "monitoring", "store-by-value", "read-through", "write-through");

    private final Node root;
    private final Node jcache;
    private final Node defaults;
    private final Classes classes;
    private final Warnings warnings;

    CaffeineFormat(Node root, Classes classes, Warnings warnings) {
        this.root = root;
        this.jcache = root.required("caffeine").required("jcache").block();
        this.defaults = jcache.required("default").block();
        this.classes = classes;
        this.warnings = warnings;
    }

    static boolean isIn(Node root) {
        Node caffeine = root.peek("caffeine");
        return caffeine != null && (caffeine.is(Node.Kind.UNRESOLVED) || caffeine.peek("jcache") != null);
    }

    Declarations read() {
        Declarations declarations = new Declarations();
        // Caffeine lets a configuration from code override every default that JCache has a setter for.
        new Reading(defaults, declarations.defaults()).readWhatCodeCannotSet();
        new Reading(defaults, new Layer()).readAll();

        CacheNames names = new CacheNames(Set.copyOf(defaults.keysAskedFor()), BLOCK_KEYS);
        Node catalogue = jcache.child("listeners");
        for (Node first : jcache.children()) {
            boolean isCache = first.is(Node.Kind.BLOCK) || first.is(Node.Kind.UNRESOLVED);
            if (isCache && !first.equals(defaults) && !first.equals(catalogue)) {
                names.visit(first, (name, node) -> {
                    Layer settings = new Layer();
                    new Reading(node, settings).readAll();
                    declarations.declare(name, node, settings);
                });
            }
        }
        if (catalogue != null) {
            catalogue.children().stream()
                    .filter(listener -> listener.keysAskedFor().isEmpty())
                    .forEach(Node::skip);
        }
        warnings.unknownKeysUnder(jcache);
        return declarations;
    }

    /** The reading of one cache's block into its settings. */
    private final class Reading {
        private final Node cache;
        private final Layer settings;

        /** The keys that gave an expiry, and the one policy that they come to. */
        private final List<Node> expiryKeys = new ArrayList<>();

        private PeerExpiry expiry = PeerExpiry.NEVER;

        Reading(Node cache, Layer settings) {
            this.cache = cache;
            this.settings = settings;
        }

        void readAll() {
            settings.set(Setting.STORE_BY_VALUE, false, root);
            read("key-type", Setting.KEY_TYPE, classes::type);
            read("value-type", Setting.VALUE_TYPE, classes::type);
            read("store-by-value.enabled", Setting.STORE_BY_VALUE, Values::flag);
            read("read-through.loader", Setting.LOADER, node -> classes.factory(node, CacheLoader.class));
            read("write-through.writer", Setting.WRITER, node -> classes.factory(node, CacheWriter.class));
            readSwitch("read-through.enabled", Setting.READ_THROUGH, Setting.LOADER);
            readSwitch("write-through.enabled", Setting.WRITE_THROUGH, Setting.WRITER);
            read(
                    "listeners",
                    Setting.LISTENERS,
                    list -> list.items().stream().map(this::listener).toList());
            Node copier = value("store-by-value.strategy");
            if (copier != null && !copier.text().endsWith(".jcache.copy.JavaSerializationCopier")) {
                warnings.copierIsReplaced(copier);
            }
            readLazyExpiry();
            readRefresh();
            readWhatCodeCannotSet();
        }

        void readWhatCodeCannotSet() {
            read("monitoring.statistics", Setting.STATISTICS, Values::flag);
            read("monitoring.management", Setting.MANAGEMENT, Values::flag);
            Node nativeStatistics = value("monitoring.native-statistics");
            if (nativeStatistics != null && Values.flag(nativeStatistics)) {
                warnings.about(nativeStatistics, "has no effect in Larder. Use monitoring.statistics.");
            }
            for (String key : List.of("executor", "scheduler")) {
                Node node = value(key);
                if (node != null) {
                    warnings.withoutEffect(node);
                }
            }
            refuse("policy.eager-expiration.variable", Refusal.EXPIRY_POLICY);
            refuse("policy.maximum.weight", Refusal.WEIGHER);
            Node weigher = value("policy.maximum.weigher");
            if (weigher != null) {
                warnings.withoutEffect(weigher);
            }
            readEagerExpiry();
            readSize();
        }

        private void readSize() {
            Node size = find("policy.maximum.size");
            if (size == null) {
                return;
            }
            Long entries = size.is(Node.Kind.NULL) ? null : Values.count(size, 0);
            if (entries != null && entries == 0) {
                PeerExpiry.afterWrite(Duration.ZERO).storeIn(settings, Setting.Rivalry.FILE_WINS, size);
            } else {
                settings.set(Setting.MAX_ENTRIES, entries, size);
            }
        }

        /** Without a key, Caffeine takes "eternal" for all three, not "unchanged". */
        private void readLazyExpiry() {
            Node creation = find("policy.lazy-expiration.creation");
            Node update = find("policy.lazy-expiration.update");
            Node access = find("policy.lazy-expiration.access");
            PeerExpiry lazy = new PeerExpiry(
                    creation == null ? Values.FOREVER : time(creation), lazyTime(update), lazyTime(access));
            if (lazy.isNever()) {
                return;
            }
            for (Node key : new Node[] {creation, update, access}) {
                if (key != null) {
                    expiryKeys.add(key);
                }
            }
            expiry = lazy;
            if (update == null || access == null) {
                warnings.about(
                        expiryKeys.get(0),
                        "is undone by the next " + (access == null ? "read" : "update")
                                + ", which makes the entry eternal, as in Caffeine. To keep the deadline, set "
                                + (access == null ? "access" : "update") + " = null.");
            }
        }

        private @Nullable Duration lazyTime(@Nullable Node node) {
            if (node == null) {
                return Values.FOREVER;
            }
            return node.is(Node.Kind.NULL) ? null : time(node);
        }

        private void readRefresh() {
            Node refresh = value("policy.refresh.after-write");
            if (refresh != null && settings.get(Setting.READ_THROUGH, false)) {
                warnings.about(refresh, "becomes an expiry: the first read after that time waits for the loader.");
                limit(PeerExpiry.afterWrite(time(refresh)), refresh);
            } else if (refresh != null && !cache.equals(defaults)) {
                warnings.about(refresh, "has no effect without read-through, as in Caffeine.");
            }
        }

        private void readEagerExpiry() {
            Node afterWrite = value("policy.eager-expiration.after-write");
            if (afterWrite != null) {
                limit(PeerExpiry.afterWrite(time(afterWrite)), afterWrite);
            }
            Node afterAccess = value("policy.eager-expiration.after-access");
            if (afterAccess != null) {
                limit(PeerExpiry.afterUse(time(afterAccess)), afterAccess);
            }
            if (!expiry.isNever()) {
                Node source = expiryKeys.stream()
                        .filter(key -> key.isWithin(cache))
                        .findFirst()
                        .orElse(expiryKeys.get(0));
                expiry.storeIn(settings, Setting.Rivalry.BOTH_APPLY, source);
            }
        }

        /** Caffeine keeps a deadline for each of its kinds of expiry, and Larder keeps one. */
        private void limit(PeerExpiry further, Node key) {
            PeerExpiry both = expiry.and(further);
            boolean exact = expiry.isNever()
                    || further.isNever()
                    || (both.equals(PeerExpiry.afterWrite(both.creation()))
                            && (both.equals(expiry) || both.equals(further)));
            if (!exact) {
                warnings.about(
                        key,
                        "is combined with the cache's other expiry into one deadline, so entries may expire earlier"
                                + " than in Caffeine, but never later. Keep one kind of expiry.");
            }
            expiry = both;
            expiryKeys.add(key);
        }

        private Duration time(Node node) {
            if (Values.word(node).equals("eternal")) {
                return Values.FOREVER;
            }
            if (node.text().matches("[1-9]\\d*")) {
                warnings.about(node, "has no unit, so it counts in milliseconds, as in Caffeine. Add the unit.");
            }
            return Values.time(node, "ms");
        }

        private CacheEntryListenerConfiguration<Object, Object> listener(Node path) {
            Node listener = root.at(path.text());
            if (listener == null || !listener.is(Node.Kind.BLOCK)) {
                throw path.badValue("the path of a listener's block, such as caffeine.jcache.listeners.audit");
            }
            return classes.listener(listener);
        }

        /** Off unless stated, whereas Larder's own format takes a loader or writer as a wish to use it. */
        private void readSwitch(String path, Setting<Boolean> setting, Setting<?> needed) {
            if (settings.source(needed) != null) {
                settings.set(setting, false, root);
            }
            read(path, setting, Values::flag);
        }

        private void refuse(String path, Refusal refusal) {
            Node node = value(path);
            if (node != null) {
                throw refusal.of(node);
            }
        }

        private <T> void read(String path, Setting<T> setting, Function<Node, T> reader) {
            Node node = value(path);
            if (node != null) {
                settings.set(setting, reader.apply(node), node);
            }
        }

        private @Nullable Node value(String path) {
            Node node = find(path);
            return node == null || node.is(Node.Kind.NULL) ? null : node;
        }

        private @Nullable Node find(String path) {
            Node own = cache.at(path);
            return own == null ? defaults.at(path) : own;
        }
    }
}
