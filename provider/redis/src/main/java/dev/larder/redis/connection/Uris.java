package dev.larder.redis.connection;

import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.RedisClusterURIUtil;
import java.net.URI;
import java.util.List;
import java.util.stream.Collectors;

/** Reads {@code redis.uri}, and names its servers, so that the user and the password never reach an error. */
final class Uris {
    private Uris() {}

    /** The seeds of a cluster, or else one URI. */
    static List<RedisURI> parse(String uri) {
        try {
            URI parsed = URI.create(uri);
            String authority = parsed.getRawAuthority();
            String hosts = authority.substring(authority.lastIndexOf('@') + 1);
            if (parsed.getScheme().contains("sentinel")) {
                return List.of(RedisURI.create(parsed));
            }
            // A password with an unescaped delimiter would otherwise pass for a host, and be named in errors.
            if (uri.lastIndexOf('@') > uri.indexOf(authority) + authority.length()
                    || !hosts.matches("((\\[[\\w:.%]+]|[\\w.-]+)(:\\d+)?,?)++")) {
                throw Failures.malformedUri();
            }
            return hosts.contains(",") ? RedisClusterURIUtil.toRedisURIs(parsed) : List.of(RedisURI.create(parsed));
        } catch (RuntimeException e) {
            throw Failures.malformedUri();
        }
    }

    static String addressOf(RedisURI uri) {
        return uri.getSentinels().isEmpty()
                ? uri.getHost() + ":" + uri.getPort()
                : uri.getSentinels().stream().map(Uris::addressOf).collect(Collectors.joining(",", "Sentinel ", ""));
    }
}
