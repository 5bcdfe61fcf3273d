package dev.larder.internal.config.format;

import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import dev.larder.internal.config.source.Warnings;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.cache.CacheException;
import org.jspecify.annotations.Nullable;

/** Translates Ehcache 3's XML. A cache replaces its template's settings element by element. */
public final class EhcacheFormat {
    private static final Pattern PROPERTY = Pattern.compile("\\$\\{([^{}]+)}");

    private final ConfigNode root;
    private final Classes classes;
    private final Warnings warnings;
    private final EhcacheTiers tiers;
    private final Map<String, ConfigNode> templates = new HashMap<>();

    /** For each type that has a default copier, whether that makes copies. */
    private final Map<String, Boolean> copiedTypes = new HashMap<>();

    /** The settings of every cache, whatever its template. */
    private final Layer common = new Layer();

    public EhcacheFormat(ConfigNode root, Classes classes, Warnings warnings) {
        this.root = root;
        this.classes = classes;
        this.warnings = warnings;
        tiers = new EhcacheTiers(root, warnings, classes.hasDiskModule());
    }

    public Declarations read() {
        Declarations declarations = new Declarations();
        root.all("cache-template")
                .forEach(node -> templates.put(node.required("@name").text(), node));
        readDefaultCopiers();
        readDefaultSerializers();
        ConfigNode jsr107 = readServices();
        for (ConfigNode cache : root.all("cache")) {
            ConfigNode uses = cache.child("@uses-template");
            Layer settings = readCache(cache, uses == null ? cache : template(uses));
            if (settings.get(Setting.STORE_BY_VALUE) == null) {
                String type = settings.get(Setting.VALUE_TYPE, Object.class).getName();
                settings.set(Setting.STORE_BY_VALUE, copiedTypes.getOrDefault(type, false), root);
            }
            declarations.declare(cache.required("@alias").text(), cache, settings);
        }
        declarations.defaults().overlay(common);
        if (jsr107 != null) {
            readTemplatesForCode(jsr107, declarations);
        }
        // A template that nothing uses has no keys read but its name, and no say.
        templates.values().stream()
                .filter(template -> !template.keysAskedFor().contains("expiry"))
                .forEach(ConfigNode::skip);
        warnings.withoutEffect(root, "thread-pools", "event-dispatch", "write-behind", "heap-store", "disk-store");
        root.all("persistence").forEach(ConfigNode::skip);
        root.all("shared-resources").forEach(ConfigNode::skip);
        warnings.unknownKeysUnder(root);
        return declarations;
    }

    private @Nullable ConfigNode readServices() {
        ConfigNode jsr107 = null;
        for (ConfigNode service : root.all("service")) {
            Unsupported.CLUSTERING.check(service, "cluster");
            Unsupported.TRANSACTIONS.check(service, "jta-tm");
            ConfigNode defaults = service.child("defaults");
            if (defaults != null) {
                jsr107 = defaults;
                readMonitoring(defaults, common);
                // Larder's atomic operations always follow JCache, which is also Ehcache's default.
                ConfigNode atomics = defaults.child("@jsr-107-compliant-atomics");
                if (atomics != null && !Scalars.flag(atomics)) {
                    warnings.withoutEffect(atomics);
                }
            }
        }
        return jsr107;
    }

    private void readTemplatesForCode(ConfigNode jsr107, Declarations declarations) {
        ConfigNode fallback = jsr107.child("@default-template");
        if (fallback != null) {
            declarations.defaults().overlay(readTemplateForCode(fallback));
        }
        for (ConfigNode cache : jsr107.all("cache")) {
            declarations.addTemplate(cache.required("@name").text(), readTemplateForCode(cache.required("@template")));
        }
    }

    /** The code may never create such a cache, so an error in its template waits until it does, as in Ehcache. */
    private Layer readTemplateForCode(ConfigNode reference) {
        ConfigNode template = null;
        try {
            template = template(reference);
            return readCache(template, template);
        } catch (CacheException e) {
            if (template != null) {
                template.skip();
            }
            warnings.log(e.getMessage() + " No cache can be created from this template.");
            Layer failed = new Layer();
            failed.set(Setting.DEFERRED_ERROR, e, reference);
            return failed;
        }
    }

    private void readDefaultSerializers() {
        Map<Class<?>, ConfigNode> byType = new LinkedHashMap<>();
        for (ConfigNode serializers : root.all("default-serializers")) {
            for (ConfigNode serializer : serializers.all("serializer")) {
                ConfigNode type = serializer.required("@type");
                try {
                    if (isCustomSerializer(serializer)) {
                        byType.put(classes.type(type), serializer);
                    }
                } catch (CacheException missingClass) {
                    // Then no cache has that type.
                    warnings.withoutEffect(serializer);
                }
            }
        }
        common.set(Setting.TYPE_SERIALIZERS, byType, root);
    }

    /** Ehcache's own serializers are for types that Larder can copy as well. */
    private static boolean isCustomSerializer(ConfigNode serializer) {
        return !serializer.text().startsWith("org.ehcache.impl.serialization.");
    }

    private void readDefaultCopiers() {
        for (ConfigNode copiers : root.all("default-copiers")) {
            copiers.all("copier")
                    .forEach(copier -> copiedTypes.put(copier.required("@type").text(), copies(copier)));
        }
        common.set(Setting.TYPE_COPIERS, copiedTypes, root);
    }

    private ConfigNode template(ConfigNode reference) {
        ConfigNode template = templates.get(reference.text());
        if (template == null) {
            throw reference.badValue("the name of a cache-template in this file");
        }
        return template;
    }

    private Layer readCache(ConfigNode cache, ConfigNode template) {
        Layer settings = new Layer().overlay(common);
        for (ConfigNode block : List.of(template, cache)) {
            block.all("listeners").forEach(EhcacheFormat::refuseListeners);
            Unsupported.LOADER_OR_WRITER.check(block, "loader-writer");
            Unsupported.CLUSTERING.check(block, "clustered-store");
            Unsupported.TRANSACTIONS.check(block, "xa-store");
            warnings.withoutEffect(
                    block, "eviction-advisor", "resilience", "heap-store-settings", "disk-store-settings");
        }
        ConfigNode expiry = choose(cache, template, "expiry");
        ConfigNode resources = choose(cache, template, "heap", "resources");
        ConfigNode mbeans = choose(cache, template, "mbeans");
        if (expiry != null) {
            expiry(expiry).storeIn(settings, Setting.Precedence.FILE_WINS, expiry);
        }
        // A tier outside the heap holds serialized copies.
        if (resources != null && tiers.read(resources, settings)) {
            copy(true, resources, settings);
        }
        readTypes(cache, template, settings);
        if (mbeans != null) {
            readMonitoring(mbeans, settings);
        }
        return settings;
    }

    private static void refuseListeners(ConfigNode listeners) {
        for (ConfigNode listener : listeners.all("listener")) {
            boolean hearsEvictions = listener.all("events-to-fire-on").stream()
                    .anyMatch(event -> Scalars.word(event).equals("evicted"));
            throw (hearsEvictions ? Unsupported.EVICTION_LISTENER : Unsupported.LISTENER).of(listener);
        }
    }

    /** The cache's element of one of these names, or else the template's. */
    private static @Nullable ConfigNode choose(ConfigNode cache, ConfigNode template, String... names) {
        ConfigNode chosen = null;
        for (ConfigNode block : List.of(template, cache)) {
            for (String name : names) {
                ConfigNode element = block.child(name);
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

    private void readTypes(ConfigNode cache, ConfigNode template, Layer settings) {
        ConfigNode keyCopier =
                readType(cache, template, "key-type", Setting.KEY_TYPE, Setting.KEY_SERIALIZER, settings);
        ConfigNode valueCopier =
                readType(cache, template, "value-type", Setting.VALUE_TYPE, Setting.VALUE_SERIALIZER, settings);
        if (valueCopier != null && !settings.is(Setting.STORE_BY_VALUE)) {
            copy(copies(valueCopier), valueCopier, settings);
        }
        if (keyCopier != null && copies(keyCopier) && !settings.is(Setting.STORE_BY_VALUE)) {
            warnings.about(keyCopier, "has no effect: Larder copies keys if, and only if, it copies values.");
        }
    }

    private static void copy(boolean byValue, ConfigNode source, Layer settings) {
        settings.set(Setting.STORE_BY_VALUE, byValue, source);
        settings.set(Setting.COPIES_ALWAYS, byValue, source);
    }

    /** Returns the type's copier. A cache that restates the type still takes its template's copier and serializer. */
    private @Nullable ConfigNode readType(
            ConfigNode cache,
            ConfigNode template,
            String element,
            Setting<Class<?>> setting,
            Setting<Boolean> serializerSetting,
            Layer settings) {
        ConfigNode type = choose(cache, template, element);
        if (type == null) {
            return null;
        }
        settings.set(setting, type.is(ConfigNode.Kind.VALUE) ? classes.type(type) : Object.class, type);
        ConfigNode inherited = Objects.requireNonNullElse(template.peek(element), type);
        ConfigNode serializer = choose(type, inherited, "@serializer");
        if (serializer != null && isCustomSerializer(serializer)) {
            settings.set(serializerSetting, true, serializer);
        }
        return choose(type, inherited, "@copier");
    }

    private boolean copies(ConfigNode copier) {
        if (copier.text().equals("org.ehcache.impl.copy.IdentityCopier")) {
            return false;
        }
        if (!copier.text().equals("org.ehcache.impl.copy.SerializingCopier")) {
            warnings.copierIsReplaced(copier);
        }
        return true;
    }

    private static void readMonitoring(ConfigNode node, Layer settings) {
        ConfigNode statistics = node.child("@enable-statistics");
        if (statistics != null) {
            settings.set(Setting.STATISTICS, Scalars.flag(statistics), statistics);
        }
        ConfigNode management = node.child("@enable-management");
        if (management != null) {
            settings.set(Setting.MANAGEMENT, Scalars.flag(management), management);
        }
    }

    private static PeerExpiry expiry(ConfigNode expiry) {
        Unsupported.EXPIRY_POLICY.check(expiry, "class");
        ConfigNode ttl = expiry.child("ttl");
        ConfigNode tti = expiry.child("tti");
        ConfigNode none = expiry.child("none");
        if ((ttl == null ? 0 : 1) + (tti == null ? 0 : 1) + (none == null ? 0 : 1) != 1) {
            throw expiry.error("must hold exactly one of ttl, tti and none.");
        }
        if (ttl != null) {
            return PeerExpiry.afterWrite(time(ttl));
        }
        return tti != null ? PeerExpiry.afterUse(time(tti)) : PeerExpiry.NEVER;
    }

    private static Duration time(ConfigNode node) {
        Duration unit = Duration.ofSeconds(1);
        ConfigNode unitName = node.child("@unit");
        if (unitName != null) {
            unit = Scalars.timeUnit(unitName.text());
            if (unit == null) {
                throw unitName.badValue("nanos, micros, millis, seconds, minutes, hours or days");
            }
        }
        return Duration.ofNanos(number(node, unit.toNanos()));
    }

    /** A positive number, or a system property that holds one, times a unit. */
    static long number(ConfigNode node, long unit) {
        return Scalars.product(Scalars.count(withProperties(node), 1), unit);
    }

    /** Fills in each {@code ${name}} from the system properties. */
    static ConfigNode withProperties(ConfigNode node) {
        node.setValue(ConfigNode.Kind.VALUE, PROPERTY.matcher(node.text()).replaceAll(property -> {
            String value = System.getProperty(property.group(1));
            if (value == null) {
                throw node.error("uses the system property " + ConfigNode.forMessage(property.group(1))
                        + ", which is not set. Set it, or write the value.");
            }
            return Matcher.quoteReplacement(value);
        }));
        return node;
    }
}
