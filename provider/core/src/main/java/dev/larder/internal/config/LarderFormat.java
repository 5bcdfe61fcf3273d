package dev.larder.internal.config;

import dev.larder.Codec;
import dev.larder.Expiry;
import dev.larder.Ticker;
import dev.larder.Weigher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.cache.expiry.ExpiryPolicy;
import javax.cache.integration.CacheLoader;
import javax.cache.integration.CacheWriter;
import org.jspecify.annotations.Nullable;

/** Larder's own settings, from the {@code larder} block of a file or from properties. An unknown key is an error. */
final class LarderFormat {
    static final String PREFIX = "larder.";

    private static final Set<String> MANAGER_KEYS =
            Set.of("memory-budget", "create-missing-caches", "separate-managers", "defaults", "caches");
    private static final Set<String> BLOCK_KEYS = Set.of("expiry", "redis", "local-cache", "listeners");

    private final Classes classes;
    private final Warnings warnings;

    LarderFormat(Classes classes, Warnings warnings) {
        this.classes = classes;
        this.warnings = warnings;
    }

    /** Other keys beside the {@code larder} block may feed substitutions, but these were meant to be in it. */
    static void refuseStrayKeys(Node root, boolean hasSettings) {
        for (Node key : root.unread()) {
            if (Spelling.resembles(key.name(), "larder")) {
                throw key.error(key.whyUnread());
            }
            if (!hasSettings || MANAGER_KEYS.contains(key.name())) {
                throw key.error("is outside the larder block. Put larder { ... } around Larder's settings.");
            }
        }
    }

    /** Applications name properties of their own after their libraries, so only a likely slip is an error. */
    Declarations readProperties(Map<String, String> properties, String kind) {
        Node root = Node.root(kind);
        properties.forEach((name, value) -> {
            List<String> path = Node.split(name);
            if (path.size() < 2 || MANAGER_KEYS.stream().noneMatch(key -> Spelling.resembles(path.get(1), key))) {
                warnings.log(kind + ": " + Node.shown(name) + " is not one of Larder's settings. It is ignored.");
                return;
            }
            Node node = root;
            for (String part : path) {
                Node known = node.block().peek(part);
                node = known == null ? node.add(part, kind) : known;
            }
            node.become(value.strip().equalsIgnoreCase("null") ? Node.Kind.NULL : Node.Kind.VALUE, value);
        });
        Node larder = root.child("larder");
        return larder == null ? new Declarations() : readFile(larder);
    }

    Declarations readFile(Node larder) {
        Declarations declarations = new Declarations();
        Block manager = new Block(larder, declarations.manager());
        manager.read("memory-budget", Setting.MEMORY_BUDGET, Values::bytes);
        manager.read("create-missing-caches", Setting.CREATE_MISSING_CACHES, Values::flag);
        manager.read("separate-managers", Setting.SEPARATE_MANAGERS, Values::flag);

        // Reading a block, even an empty one, tells which keys a cache has.
        Node given = larder.child("defaults");
        Node defaults = given == null ? Node.root("") : given;
        readCache(new Block(defaults, declarations.defaults()));
        CacheNames names = new CacheNames(defaults.keysAskedFor(), BLOCK_KEYS);

        Node caches = larder.child("caches");
        for (Node first : caches == null ? List.<Node>of() : caches.block().children()) {
            names.visit(first, (name, node) -> {
                Layer settings = new Layer().cover(declarations.defaults());
                readCache(new Block(node, settings));
                declarations.declare(name, node, settings);
            });
        }
        refuseUnknownKeys(larder);
        return declarations;
    }

    private static void refuseUnknownKeys(Node node) {
        List<Node> unknown = node.unread();
        if (!unknown.isEmpty()) {
            throw unknown.get(0).error(unknown.get(0).whyUnread());
        }
    }

    private void readCache(Block cache) {
        cache.read("key-type", Setting.KEY_TYPE, classes::type);
        cache.read("value-type", Setting.VALUE_TYPE, classes::type);
        cache.read("store-by-value", Setting.STORE_BY_VALUE, Values::flag);
        cache.read("statistics", Setting.STATISTICS, Values::flag);
        cache.read("management", Setting.MANAGEMENT, Values::flag);
        cache.read("read-through", Setting.READ_THROUGH, Values::flag);
        cache.read("write-through", Setting.WRITE_THROUGH, Values::flag);
        cache.read("loader", Setting.LOADER, node -> classes.factory(node, CacheLoader.class));
        cache.read("writer", Setting.WRITER, node -> classes.factory(node, CacheWriter.class));
        cache.read(
                "listeners",
                Setting.LISTENERS,
                list -> list.items().stream().map(classes::listener).toList());
        cache.read("max-entries", Setting.MAX_ENTRIES, node -> isUnlimited(node) ? null : Values.count(node, 1));
        Node maxBytes =
                cache.read("max-bytes", Setting.MAX_BYTES, node -> isUnlimited(node) ? null : Values.bytes(node));
        if (maxBytes != null) {
            cache.settings().set(Setting.CAPPED_BY_BUDGET, null, maxBytes);
        }
        cache.read("weigher", Setting.WEIGHER, node -> classes.factory(node, Weigher.class));
        cache.read("eviction", Setting.EVICTION, Values::flag);
        cache.read("ticker", Setting.TICKER, this::ticker);
        readExpiry(cache.inner("expiry", Setting.EXPIRY));
        readRedis(cache.inner("redis", Setting.REDIS));
        readLocalCache(cache.inner("local-cache", List.of(Setting.LOCAL_CACHE)));
    }

    private static boolean isUnlimited(Node bound) {
        return Values.word(bound).equals("unlimited");
    }

    private Factory<Ticker> ticker(Node node) {
        return switch (Values.word(node)) {
            case "system" -> FactoryBuilder.factoryOf(Ticker.system());
            case "coarse" -> FactoryBuilder.factoryOf(Ticker.coarse());
            default -> {
                if (!node.text().contains(".")) {
                    throw node.badValue("system, coarse or the full name of a Ticker class");
                }
                yield classes.factory(node, Ticker.class);
            }
        };
    }

    private void readExpiry(@Nullable Block expiry) {
        if (expiry == null) {
            return;
        }
        Layer settings = expiry.settings();
        Node policy = expiry.read("policy", Setting.EXPIRY_KIND, LarderFormat::expiryKind);
        boolean never = policy != null && settings.get(Setting.EXPIRY_KIND) == Expiry.Kind.NEVER;
        Node time = expiry.read("time", Setting.EXPIRY_TIME, node -> never ? noTime(node) : Values.positiveTime(node));
        Node custom = expiry.read("class", Setting.EXPIRY_POLICY, node -> {
            if (policy != null || time != null) {
                throw node.error("replaces policy and time. Remove either it or them.");
            }
            settings.clear(Setting.EXPIRY, node);
            return classes.<ExpiryPolicy>factory(node, ExpiryPolicy.class);
        });
        if (policy != null || time != null || custom != null) {
            settings.set(Setting.EXPIRY_RIVALRY, null, expiry.node());
        }
        if (never) {
            settings.set(Setting.EXPIRY_TIME, null, expiry.node());
        }
    }

    private static Expiry.Kind expiryKind(Node policy) {
        return switch (Values.word(policy)) {
            case "never" -> Expiry.Kind.NEVER;
            case "absolute" -> Expiry.Kind.ABSOLUTE;
            case "sliding" -> Expiry.Kind.SLIDING;
            default -> throw policy.badValue("never, absolute or sliding");
        };
    }

    private static @Nullable Duration noTime(Node time) {
        if (!Values.time(time, "").isZero()) {
            throw time.badValue("0 or absent with the policy never. Choose absolute or sliding to let entries expire");
        }
        return null;
    }

    private void readRedis(@Nullable Block redis) {
        if (redis != null) {
            redis.read("uri", Setting.REDIS_URI, Node::text);
            redis.read("timeout", Setting.REDIS_TIMEOUT, Values::positiveTime);
            redis.read(
                    "allowed-packages",
                    Setting.REDIS_PACKAGES,
                    list -> list.items().stream().map(Node::text).toList());
            redis.read("codec", Setting.REDIS_CODEC, node -> classes.factory(node, Codec.class));
        }
    }

    private static void readLocalCache(@Nullable Block local) {
        if (local != null) {
            local.settings().set(Setting.LOCAL_CACHE, true, local.node());
            local.read("max-entries", Setting.LOCAL_MAX_ENTRIES, node -> Values.count(node, 1));
            local.read("timeout", Setting.LOCAL_TIMEOUT, Values::positiveTime);
            local.read("notifications", Setting.LOCAL_NOTIFICATIONS, Values::flag);
            local.read("poll-interval", Setting.LOCAL_POLL_INTERVAL, Values::positiveTime);
        }
    }

    /** A block, and the layer that it is read into. A null clears a setting, or all those of an inner block. */
    private record Block(Node node, Layer settings) {
        Block {
            node.block();
        }

        <T> @Nullable Node read(String key, Setting<T> setting, Function<Node, @Nullable T> reader) {
            Node value = node.child(key);
            if (value != null) {
                settings.set(setting, value.is(Node.Kind.NULL) ? null : reader.apply(value), value);
            }
            return value;
        }

        @Nullable
        Block inner(String key, List<Setting<?>> contents) {
            Node inner = node.child(key);
            if (inner != null && inner.is(Node.Kind.NULL)) {
                settings.clear(contents, inner);
                return null;
            }
            return inner == null ? null : new Block(inner, settings);
        }
    }
}
