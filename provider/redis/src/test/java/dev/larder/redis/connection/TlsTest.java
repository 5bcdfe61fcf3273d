package dev.larder.redis.connection;

import static dev.larder.redis.connection.Client.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.RedisSettings;
import dev.larder.launcher.RedisProcess;
import dev.larder.redis.testing.Certificates;
import dev.larder.redis.testing.Cluster;
import dev.larder.redis.testing.NeedsRedis;
import dev.larder.redis.testing.Nodes;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@NeedsRedis
class TlsTest {
    private static Certificates forAddress;
    private static Certificates forName;

    private final List<Integer> ports = new ArrayList<>();

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) throws Exception {
        forAddress = new Certificates(directory, "ip:" + RedisProcess.HOST);
        forName = new Certificates(directory, "dns:localhost");
    }

    private List<String> onNewPort(Certificates certificates) {
        ports.add(RedisProcess.freePort());
        return certificates.settings(ports.get(ports.size() - 1));
    }

    private RedisProcess start(Certificates certificates) {
        return RedisProcess.start(onNewPort(certificates).toArray(String[]::new));
    }

    private RedisSettings settings(String host) {
        return Nodes.settings("rediss://" + host + ":" + ports.get(0));
    }

    @Test
    void jvmsStoresGiveTheTrustAndTheClientsCertificate() {
        Properties before = (Properties) System.getProperties().clone();
        try (RedisProcess redis = start(forAddress)) {
            assertRefused(settings(RedisProcess.HOST), "certification path");
            for (String store : List.of("javax.net.ssl.trustStore", "javax.net.ssl.keyStore")) {
                System.setProperty(store, forAddress.store.toString());
                System.setProperty(store + "Password", Certificates.PASSWORD);
            }
            try (Client client = new Client(settings(RedisProcess.HOST))) {
                client.set("a", "1");
            }
            assertThat(redis.keys("*")).hasSize(1);

            System.setProperty("javax.net.ssl.keyStorePassword", "wrong");
            assertRefused(settings(RedisProcess.HOST), "javax.net.ssl properties");
        } finally {
            System.setProperties(before);
        }
    }

    @Test
    void ownContextIsUsedAndTheNameIsStillVerified() throws GeneralSecurityException {
        try (RedisProcess redis = start(forName)) {
            try (Client client = new Client(settings("localhost").withSslContext(forName.context(true)))) {
                client.set("a", "1");
            }
            assertRefused(settings(RedisProcess.HOST).withSslContext(forName.context(true)), "alternative names");
            assertRefused(settings("localhost").withSslContext(forAddress.context(true)), "certificate");
            assertRefused(settings("localhost").withSslContext(forName.context(false)), "the client's own");
            assertRefused(Nodes.settings(redis.uri()).withSslContext(forName.context(true)), "rediss://");
        }
    }

    @Test
    void clusterThatRedirectsToAddressesIsVerifiedAgainstTheSeedsName() throws GeneralSecurityException {
        try (Cluster cluster = new Cluster(() -> onNewPort(forName));
                Client client = new Client(settings("localhost").withSslContext(forName.context(true)))) {
            IntStream.range(0, 20).forEach(tag -> client.set(tag, "1"));

            assertThat(cluster.members).allMatch(member -> !member.keys("*").isEmpty());
        }
    }

    @Test
    void sentinelThatNamesAnAddressIsTreatedAlike() throws GeneralSecurityException {
        List<String> lines = new ArrayList<>(onNewPort(forName));
        try (RedisProcess primary = start(forName)) {
            lines.add("sentinel monitor main " + RedisProcess.HOST + " " + ports.get(1) + " 1");
            RedisSettings settings = Nodes.settings("rediss-sentinel://localhost:" + ports.get(0) + "#main");
            try (RedisProcess sentinel = RedisProcess.sentinel(lines.toArray(String[]::new));
                    Client client = new Client(settings.withSslContext(forName.context(true)))) {
                client.set("a", "1");

                assertThat(primary.keys("*")).hasSize(1);
                assertThat(sentinel.info("master0")).contains(":" + ports.get(1));
            }
        }
    }
}
