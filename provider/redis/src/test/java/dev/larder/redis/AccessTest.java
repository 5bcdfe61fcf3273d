package dev.larder.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.larder.Expiry;
import dev.larder.LarderCache;
import dev.larder.LarderConfiguration;
import dev.larder.LocalCacheSettings;
import dev.larder.RedisSettings;
import dev.larder.RequestOptions;
import dev.larder.redis.testing.Eventually;
import dev.larder.redis.testing.Nodes;
import dev.larder.testing.LogRecorder;
import dev.larder.testing.RecordingListener;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import javax.cache.CacheException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Users and passwords. */
class AccessTest extends OnOwnServer {
    private static final String USER = "alice";
    private static final String PASSWORD = "s3cret";

    /** The commands that docs/redis-servers.md lists. */
    private static final String COMMANDS = "+hello +select +info +client|tracking +eval +evalsha +time +mget +getrange"
            + " +set +del +exists +scan +pexpire +pexpireat +pexpiretime +rpush +lindex +zadd +zrem +zscore +zrange"
            + " +zrandmember +xadd +xrange +xtrim +memory|usage";

    @RegisterExtension
    final LogRecorder log = new LogRecorder();

    private String uri(String credentials) {
        return redis.uri().replace("//", "//" + credentials + "@");
    }

    private void addUser(String rules) {
        redis.call((Object[]) ("ACL SETUSER " + USER + " on >" + PASSWORD + " " + rules).split(" "));
    }

    private void assertRefusedDiscreetly(ThrowingCallable call, String advice) {
        Throwable failure = catchThrowable(call);
        assertThat(failure).isInstanceOf(CacheException.class).hasMessageContaining(advice);
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        assertThat(trace + log.entries().toString()).doesNotContain(USER, PASSWORD, "private-key");
    }

    @Test
    void userWithTheDocumentedRightsCanDoEverything() {
        addUser("~larder:* " + COMMANDS);
        LarderCache<String, Integer> cache =
                nodes.open(Nodes.<String, Integer>eternal(RedisSettings.of(uri(USER + ":" + PASSWORD) + "/3")
                                .withTimeout(Nodes.PATIENT)
                                .withLocalCache(LocalCacheSettings.defaults()))
                        .setExpiry(Expiry.sliding(HOUR)));
        List<String> heard = RecordingListener.listenTo(cache);
        Counters.increment(cache, "a");
        cache.get("a");
        cache.put("brief", 1, Duration.ofMillis(1));
        cache.with(RequestOptions.defaults()).get("loaded", key -> 1);
        Eventually.passes(() -> assertThat(heard).contains("EXPIRED brief=1"));

        assertThat(cache.metrics().bytes()).isPositive();
        assertThat(redis.info("db3")).isNotEmpty();
        assertThat(redis.info("tracking_clients")).isEqualTo("1");
        cache.getCacheManager().destroyCache(cache.getName());
        assertThat(redis.info("db3")).isEmpty();
    }

    @Test
    void errorsNameNeitherUserNorPasswordNorKey() {
        addUser("~other:* +@all");
        assertRefusedDiscreetly(() -> nodes.open(Nodes.settings(uri(USER + ":x" + PASSWORD))), "WRONGPASS");
        assertRefusedDiscreetly(
                () -> nodes.open(Nodes.settings(uri(USER + ":" + PASSWORD))).put("private-key", 1), "NOPERM");
        redis.kill();
        assertRefusedDiscreetly(
                () -> nodes.open(Nodes.settings(uri(USER + ":" + PASSWORD))).put("private-key", 1), "cannot connect");
        String sentinel = uri(USER + ":" + PASSWORD).replace("redis:", "redis-sentinel:") + "#main";
        assertRefusedDiscreetly(() -> nodes.open(Nodes.settings(sentinel)).put("private-key", 1), "cannot connect");
    }

    @ParameterizedTest
    @ValueSource(strings = {"alice:s3cret x", "alice:s3cret%", "alice:s3cret/x", "alice:12#s3cret", "alice:12?s3cret"})
    void malformedUriIsNotQuoted(String credentials) {
        assertRefusedDiscreetly(() -> nodes.open(RedisSettings.of(uri(credentials))), "malformed redis.uri");
    }

    @Test
    void beansAndTheConfigurationHideThePassword() throws JMException {
        addUser("~* +@all");
        LarderConfiguration<Object, Object> configuration = Nodes.eternal(Nodes.settings(uri(USER + ":" + PASSWORD)));
        nodes.open(configuration.setManagementEnabled(true).setStatisticsEnabled(true));

        MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
        Set<ObjectName> names = beans.queryNames(new ObjectName("*:Cache=" + nodes.cacheName() + ",*"), null);
        StringBuilder shown = new StringBuilder(configuration.getRedis() + " " + names);
        for (ObjectName name : names) {
            for (MBeanAttributeInfo attribute : beans.getMBeanInfo(name).getAttributes()) {
                shown.append(beans.getAttribute(name, attribute.getName()));
            }
        }
        assertThat(names).hasSizeGreaterThanOrEqualTo(2);
        assertThat(shown.toString()).doesNotContain(USER, PASSWORD);
    }
}
