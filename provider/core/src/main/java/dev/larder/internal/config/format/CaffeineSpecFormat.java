package dev.larder.internal.config.format;

import dev.larder.EvictionPolicy;
import dev.larder.internal.config.model.Declarations;
import dev.larder.internal.config.model.Layer;
import dev.larder.internal.config.model.Setting;
import dev.larder.internal.config.source.ConfigNode;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Translates a Caffeine spec, such as {@code maximumSize=500,expireAfterWrite=60s}, into defaults. */
public final class CaffeineSpecFormat {
    /** The parts that have no equivalent, each with its way out. */
    private static final Map<String, String> REFUSED = Map.of(
            "weakKeys", "Larder holds keys strongly and compares them by equals. Remove it, and set maximumSize.",
            "weakValues", "Larder holds values strongly. Remove it, and set maximumSize or an expiry.",
            "softValues", "Remove it: caches without a bound evict by themselves when the heap fills.",
            "maximumWeight", "Remove it, and set larder.defaults.max-bytes, with a weigher if you need one.");

    private CaffeineSpecFormat() {}

    /** Messages about the spec begin with {@code origin}. */
    public static Declarations read(String text, String origin) {
        ConfigNode spec = parse(text, origin);
        Declarations declarations = new Declarations();
        Layer defaults = declarations.defaults();
        defaults.set(Setting.EVICTION_POLICY, EvictionPolicy.ADAPTIVE, spec);
        // Larder's table grows as it fills.
        spec.child("initialCapacity");
        if (spec.child("recordStats") != null) {
            defaults.set(Setting.STATISTICS, true, spec);
        }
        ConfigNode refresh = spec.child("refreshAfterWrite");
        if (refresh != null) {
            defaults.set(Setting.REFRESH_AFTER, Scalars.positiveTime(refresh), refresh);
        }
        PeerExpiry afterWrite = PeerExpiry.afterWrite(time(spec.child("expireAfterWrite")));
        PeerExpiry afterUse = PeerExpiry.afterUse(time(spec.child("expireAfterAccess")));
        PeerExpiry.storeBoth(afterWrite, afterUse, defaults, () -> spec);
        ConfigNode size = spec.child("maximumSize");
        if (size != null) {
            CaffeineFormat.storeSize(size, defaults);
        }
        for (ConfigNode unknown : spec.unread()) {
            String wayOut = REFUSED.get(unknown.name());
            throw unknown.error(wayOut == null ? unknown.whyUnread() : "has no equivalent in Larder. " + wayOut);
        }
        return declarations;
    }

    private static ConfigNode parse(String text, String origin) {
        ConfigNode spec = ConfigNode.root(origin);
        for (String part : text.split(",", -1)) {
            String[] sides = part.split("=", 2);
            if (!part.isBlank()) {
                spec.add(sides[0].strip(), origin).setValue(ConfigNode.Kind.VALUE, sides.length > 1 ? sides[1] : "");
            }
        }
        return spec;
    }

    private static Duration time(@Nullable ConfigNode node) {
        return node == null ? Scalars.FOREVER : Scalars.time(node, "");
    }
}
