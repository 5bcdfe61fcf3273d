package dev.larder;

import dev.larder.internal.support.Arguments;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import javax.cache.configuration.Factory;
import org.jspecify.annotations.Nullable;

/**
 * Where a shared cache keeps its entries. {@link #toString} leaves out the URI, which may hold a password.
 *
 * @param uri the server, with any user, password and TLS scheme
 * @param timeout how long a call waits for the server
 * @param allowedPackages packages whose classes may be stored, beyond the default ones
 * @param codec what turns keys and values into bytes, or null for the built-in format
 * @param localCache the local cache in front of the server, or null for none
 */
public record RedisSettings(
        String uri,
        Duration timeout,
        List<String> allowedPackages,
        @Nullable Factory<? extends Codec> codec,
        @Nullable LocalCacheSettings localCache)
        implements Serializable {

    /**
     * Checks the settings.
     *
     * @param uri the server
     * @param timeout above zero
     * @param allowedPackages copied
     * @param codec or null
     * @param localCache or null
     */
    public RedisSettings {
        Arguments.present(uri, "uri");
        Arguments.positive(timeout, "timeout");
        allowedPackages = List.copyOf(Arguments.present(allowedPackages, "allowedPackages"));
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
        return new RedisSettings(uri, timeout, allowedPackages, codec, localCache);
    }

    /**
     * {@return a copy that allows these packages}
     *
     * @param allowedPackages packages whose classes may be stored, beyond the default ones
     */
    public RedisSettings withAllowedPackages(List<String> allowedPackages) {
        return new RedisSettings(uri, timeout, allowedPackages, codec, localCache);
    }

    /**
     * {@return a copy with this codec}
     *
     * @param codec what turns keys and values into bytes
     */
    public RedisSettings withCodec(Factory<? extends Codec> codec) {
        return new RedisSettings(uri, timeout, allowedPackages, codec, localCache);
    }

    /**
     * {@return a copy with this local cache}
     *
     * @param localCache the local cache in front of the server
     */
    public RedisSettings withLocalCache(LocalCacheSettings localCache) {
        return new RedisSettings(uri, timeout, allowedPackages, codec, localCache);
    }

    @Override
    public String toString() {
        return "RedisSettings[timeout=" + timeout + ", allowedPackages=" + allowedPackages + ", localCache="
                + localCache + "]";
    }
}
