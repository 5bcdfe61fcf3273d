package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import javax.cache.configuration.Factory;
import javax.cache.configuration.FactoryBuilder;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a cache on Redis, which several JVMs can share. Start with {@link #of}:
 *
 * <pre>{@code
 * configuration.setRedis(RedisSettings.of("redis://localhost:6379").withKeyPrefix("shop"));
 * }</pre>
 *
 * <p>{@link #toString} leaves out the URI and the credentials.
 *
 * @param uri the server, with any user, password and TLS scheme
 * @param timeout how long a call waits for the server
 * @param allowedPackages packages whose classes may be stored, beyond the default ones
 * @param codec what turns keys and values into bytes, or null for the built-in format
 * @param localCache the local cache in front of the server, or null for none
 * @param keyPrefix what keeps these keys apart from other applications' on the server, or null for nothing
 * @param jsonValues whether values are stored as JSON
 * @param sslContext what gives the trusted and the client's certificates, or null for the stores that the
 *     {@code javax.net.ssl} system properties name
 * @param credentials what gives the current user and password, or null for those in the URI
 */
public record RedisSettings(
        String uri,
        Duration timeout,
        List<String> allowedPackages,
        @Nullable Factory<? extends Codec> codec,
        @Nullable LocalCacheSettings localCache,
        @Nullable String keyPrefix,
        boolean jsonValues,
        @Nullable Factory<? extends SSLContext> sslContext,
        @Nullable Factory<Credentials> credentials)
        implements Serializable {

    /**
     * What a connection logs in with. {@link #toString} shows neither the user nor the password.
     *
     * @param user the user, or null for the server's default one
     * @param password the password or token
     */
    public record Credentials(@Nullable String user, String password) {
        /**
         * Checks the credentials.
         *
         * @param user or null
         * @param password not null
         */
        public Credentials {
            Arguments.present(password, "password");
        }

        @Override
        public String toString() {
            return "Credentials[hidden]";
        }
    }

    /**
     * Checks the settings.
     *
     * @param uri the server
     * @param timeout above zero
     * @param allowedPackages copied
     * @param codec or null
     * @param localCache or null
     * @param keyPrefix or null, which an empty one becomes
     * @param jsonValues whether values are stored as JSON
     * @param sslContext or null
     * @param credentials or null
     */
    public RedisSettings {
        Arguments.present(uri, "uri");
        Arguments.positive(timeout, "timeout");
        allowedPackages = List.copyOf(Arguments.present(allowedPackages, "allowedPackages"));
        keyPrefix = keyPrefix == null || keyPrefix.isEmpty() ? null : keyPrefix;
    }

    /**
     * Makes settings with no key prefix, no JSON, the JVM's own TLS stores and the URI's credentials.
     *
     * @param uri the server
     * @param timeout above zero
     * @param allowedPackages copied
     * @param codec or null
     * @param localCache or null
     */
    public RedisSettings(
            String uri,
            Duration timeout,
            List<String> allowedPackages,
            @Nullable Factory<? extends Codec> codec,
            @Nullable LocalCacheSettings localCache) {
        this(uri, timeout, allowedPackages, codec, localCache, null, false, null, null);
    }

    /**
     * {@return settings with a timeout of 2 seconds, the built-in format and no local cache}
     *
     * @param uri the server, such as {@code redis://localhost:6379}
     */
    public static RedisSettings of(String uri) {
        return new RedisSettings(uri, Duration.ofSeconds(2), List.of(), null, null);
    }

    /**
     * {@return a copy with this timeout}
     *
     * @param timeout how long a call waits for the server
     */
    public RedisSettings withTimeout(Duration timeout) {
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy that allows these packages}
     *
     * @param allowedPackages packages whose classes may be stored, beyond the default ones
     */
    public RedisSettings withAllowedPackages(List<String> allowedPackages) {
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy with this codec}
     *
     * @param codec what turns keys and values into bytes
     */
    public RedisSettings withCodec(Factory<? extends Codec> codec) {
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy with this local cache}
     *
     * @param localCache the local cache in front of the server
     */
    public RedisSettings withLocalCache(LocalCacheSettings localCache) {
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy whose keys on the server start with <code>larder:</code>, this prefix and a colon} Caches of one
     * name share their entries only if they have the same prefix.
     *
     * @param keyPrefix any text, such as the name of an application or a release; empty for none
     */
    public RedisSettings withKeyPrefix(String keyPrefix) {
        Arguments.present(keyPrefix, "keyPrefix");
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /** {@return a copy that stores values as JSON} It needs Jackson 3, and cannot be combined with a codec. */
    public RedisSettings withJsonValues() {
        return withJsonValues(true);
    }

    /**
     * {@return a copy that stores values as JSON, or in the built-in format}
     *
     * @param jsonValues true for JSON, as {@link #withJsonValues()}
     */
    public RedisSettings withJsonValues(boolean jsonValues) {
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy that makes its TLS connections with this context} The URI must ask for TLS, and the server's
     * name is still verified. The copy cannot be serialized.
     *
     * @param sslContext the trusted certificates, and any of the client's own
     */
    public RedisSettings withSslContext(SSLContext sslContext) {
        return withSslContext(new FactoryBuilder.SingletonFactory<>(Arguments.present(sslContext, "sslContext")));
    }

    /**
     * {@return a copy that asks this factory for the context of each new TLS connection} So certificates can be
     * renewed while the application runs. The URI must ask for TLS, and the server's name is still verified.
     *
     * @param sslContext called on a background thread
     */
    public RedisSettings withSslContext(Factory<? extends SSLContext> sslContext) {
        Arguments.present(sslContext, "sslContext");
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    /**
     * {@return a copy that logs in with what this factory gives, and not with the URI's user and password} It is asked
     * for each new connection and every 2 seconds after, and when its answer changes, open connections log in again. It
     * should therefore return the same token until that needs renewing.
     *
     * @param credentials called on a background thread
     */
    public RedisSettings withCredentials(Factory<Credentials> credentials) {
        Arguments.present(credentials, "credentials");
        return new RedisSettings(
                uri, timeout, allowedPackages, codec, localCache, keyPrefix, jsonValues, sslContext, credentials);
    }

    @Override
    public String toString() {
        return "RedisSettings[timeout=" + timeout + ", allowedPackages=" + allowedPackages + ", localCache="
                + localCache + ", keyPrefix=" + keyPrefix + ", jsonValues=" + jsonValues + "]";
    }
}
