package dev.larder.internal.config;

import dev.larder.Codec;
import dev.larder.EntryTimeout;
import dev.larder.RedisSettings;
import dev.larder.RemovalCause;
import dev.larder.RemovalListener;
import dev.larder.Ticker;
import dev.larder.Weigher;
import dev.larder.testing.MapSource;
import java.time.Duration;
import javax.cache.configuration.Factory;
import javax.cache.event.CacheEntryCreatedListener;
import javax.cache.event.CacheEntryEvent;
import javax.cache.event.CacheEntryEventFilter;
import javax.cache.expiry.ExpiryPolicy;

/** Classes for files to name. */
public final class Parts {
    static final String PREFIX = Parts.class.getName() + ".";

    private Parts() {}

    public static final class Everything
            implements CacheEntryCreatedListener<Object, Object>,
                    CacheEntryEventFilter<Object, Object>,
                    Weigher<Object, Object>,
                    Ticker,
                    EntryTimeout<Object, Object>,
                    RemovalListener<Object, Object>,
                    Codec {
        private static final long serialVersionUID = 1L;

        @Override
        public void onCreated(Iterable<CacheEntryEvent<?, ?>> events) {}

        @Override
        public boolean evaluate(CacheEntryEvent<?, ?> event) {
            return true;
        }

        @Override
        public long bytes(Object key, Object value) {
            return 1;
        }

        @Override
        public Duration of(Object key, Object value) {
            return Duration.ofSeconds(1);
        }

        @Override
        public void onRemoval(Object key, Object value, RemovalCause cause) {}

        @Override
        public long nanos() {
            return 0;
        }

        @Override
        public byte[] encode(Object object) {
            return (byte[]) object;
        }

        @Override
        public Object decode(byte[] bytes) {
            return bytes;
        }
    }

    public static final class Source implements Factory<MapSource<String, String>> {
        private static final long serialVersionUID = 1L;

        @Override
        public MapSource<String, String> create() {
            return new MapSource<String, String>().with("key", "loaded");
        }
    }

    public static final class Token implements Factory<RedisSettings.Credentials> {
        private static final long serialVersionUID = 1L;

        @Override
        public RedisSettings.Credentials create() {
            return new RedisSettings.Credentials("shop", "token");
        }
    }

    public static final class NotSerializable {}

    public static final class OneHour implements Factory<ExpiryPolicy> {
        private static final long serialVersionUID = 1L;

        @Override
        public ExpiryPolicy create() {
            return dev.larder.Expiry.sliding(Duration.ofHours(1));
        }
    }
}
