package dev.larder.redis.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.larder.RedisSettings.Credentials;
import dev.larder.internal.store.StoreException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What {@code redis.uri} says. Its errors quote no part of it, and a URI in which a piece of a password could pass for
 * a host is malformed, since hosts are named in errors.
 *
 * @param seeds one server, some members of a cluster, or Sentinels
 * @param primaryName what the Sentinels call the primary, or null without Sentinels
 */
record RedisUri(
        boolean tls,
        List<Address> seeds,
        @Nullable String primaryName,
        int database,
        @Nullable String clientName,
        @Nullable Credentials credentials,
        @Nullable Credentials sentinelCredentials) {

    private static final int SERVER_PORT = 6379;
    private static final int SENTINEL_PORT = 26_379;

    /** {@link java.net.URI} takes neither a list of hosts nor a name with an underscore for a host and a port. */
    private static final Pattern SYNTAX = Pattern.compile(
            "redis(?<tls>s|\\+ssl|\\+tls)?(?<sentinel>-sentinel)?://(?:(?<login>[^/?#\\s]*)@)?(?<hosts>[^/?#@]+)"
                    + "(?:/(?<database>\\d{1,9})?)?(?:\\?(?<query>[^#@\\s]*))?(?:#(?<primary>[^#@\\s]*))?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern HOST =
            Pattern.compile("(?:\\[(?<numeric>[\\w:.%]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");

    static RedisUri parse(String uri) {
        try {
            return of(matched(SYNTAX, uri));
        } catch (IllegalArgumentException e) {
            throw Failures.malformedUri();
        }
    }

    private static RedisUri of(Matcher uri) {
        Map<String, String> query = parameters(uri.group("query"));
        if (!query.getOrDefault("verifypeer", "full").equalsIgnoreCase("full")) {
            throw StoreException.failure(
                    "always verifies a TLS server's certificate and name. Remove verifyPeer from redis.uri, and"
                            + " trust the certificate through javax.net.ssl.trustStore or withSslContext.",
                    null);
        }
        boolean sentinel = uri.group("sentinel") != null;
        List<Address> seeds = Arrays.stream(uri.group("hosts").split(","))
                .map(host -> address(host, sentinel ? SENTINEL_PORT : SERVER_PORT))
                .distinct()
                .toList();
        String primaryName = uri.group("primary") == null
                ? query.getOrDefault("sentinelmasterid", "")
                : decode(uri.group("primary"));
        int database = Integer.parseInt(query.getOrDefault(
                "database", query.getOrDefault("db", Objects.requireNonNullElse(uri.group("database"), "0"))));
        require(!seeds.isEmpty() && database >= 0 && !(sentinel && primaryName.isEmpty()));
        String sentinelPassword = query.get("sentinelpassword");
        return new RedisUri(
                uri.group("tls") != null,
                seeds,
                sentinel ? primaryName : null,
                database,
                query.get("clientname"),
                credentials(uri.group("login")),
                sentinelPassword == null ? null : new Credentials(query.get("sentinelusername"), sentinelPassword));
    }

    private static Address address(String text, int usualPort) {
        Matcher host = matched(HOST, text);
        int port = host.group("port") == null ? usualPort : Integer.parseInt(host.group("port"));
        require(port > 0 && port <= 0xFFFF);
        return new Address(Objects.requireNonNullElse(host.group("numeric"), host.group("name")), port);
    }

    /** A login without a colon is a password. */
    private static @Nullable Credentials credentials(@Nullable String login) {
        if (login == null) {
            return null;
        }
        int colon = login.indexOf(':');
        String password = decode(login.substring(colon + 1));
        String user = colon > 0 ? decode(login.substring(0, colon)) : null;
        return user == null && password.isEmpty() ? null : new Credentials(user, password);
    }

    /** By their names in lower case. */
    private static Map<String, String> parameters(@Nullable String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(query, "").split("[&;]", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                parameters.put(pair.substring(0, equals).toLowerCase(Locale.ROOT), decode(pair.substring(equals + 1)));
            }
        }
        return parameters;
    }

    private static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static Matcher matched(Pattern pattern, String text) {
        Matcher matcher = pattern.matcher(text.strip());
        require(matcher.matches());
        return matcher;
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw new IllegalArgumentException();
        }
    }
}
