package dev.larder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.RedisSettings.Credentials;
import java.io.ByteArrayInputStream;
import java.io.ObjectInputStream;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;

class RedisSettingsTest {
    private static final String WRITTEN_WITH_FIVE_COMPONENTS = """
            rO0ABXNyABhkZXYubGFyZGVyLlJlZGlzU2V0dGluZ3MAAAAAAAAAAAIABUwAD2FsbG93ZWRQYWNrYWdlc3QAEExqYXZhL3V0aWwv
            TGlzdDtMAAVjb2RlY3QAI0xqYXZheC9jYWNoZS9jb25maWd1cmF0aW9uL0ZhY3Rvcnk7TAAKbG9jYWxDYWNoZXQAH0xkZXYvbGFy
            ZGVyL0xvY2FsQ2FjaGVTZXR0aW5ncztMAAd0aW1lb3V0dAAUTGphdmEvdGltZS9EdXJhdGlvbjtMAAN1cml0ABJMamF2YS9sYW5n
            L1N0cmluZzt4cHNyABFqYXZhLnV0aWwuQ29sbFNlcleOq7Y6G6gRAwABSQADdGFneHAAAAABdwQAAAAAeHBwc3IADWphdmEudGlt
            ZS5TZXKVXYS6GyJIsgwAAHhwdw0BAAAAAAAAAAIAAAAAeHQAFnJlZGlzOi8vMTI3LjAuMC4xOjcwMDA=
            """;

    @Test
    void settingsSerializedByAnEarlierReleaseAreRead() throws Exception {
        byte[] bytes = Base64.getMimeDecoder().decode(WRITTEN_WITH_FIVE_COMPONENTS);
        try (ObjectInputStream input = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            assertThat(input.readObject()).isEqualTo(RedisSettings.of("redis://127.0.0.1:7000"));
        }
    }

    @Test
    void eachCopyKeepsTheOtherSettingsAndTellsNoSecret() throws Exception {
        Credentials credentials = new Credentials("alice", "hunter2");
        RedisSettings settings = RedisSettings.of("rediss://bob:swordfish@127.0.0.1")
                .withCredentials(() -> credentials)
                .withSslContext(SSLContext.getDefault())
                .withJsonValues()
                .withKeyPrefix("shop")
                .withTimeout(Duration.ofSeconds(1))
                .withAllowedPackages(List.of("com.shop"))
                .withLocalCache(LocalCacheSettings.defaults());

        assertThat(settings.keyPrefix()).isEqualTo("shop");
        assertThat(settings.jsonValues()).isTrue();
        assertThat(settings.sslContext()).isNotNull();
        assertThat(settings.credentials()).isNotNull();
        assertThat(settings + " " + credentials).doesNotContain("alice", "hunter2", "bob", "swordfish");
    }

    @Test
    void emptyPrefixIsNone() {
        RedisSettings plain = RedisSettings.of("redis://127.0.0.1");

        assertThat(plain.withKeyPrefix("")).isEqualTo(plain);
    }
}
