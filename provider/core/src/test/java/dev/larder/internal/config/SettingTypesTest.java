package dev.larder.internal.config;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.larder.Expiry;
import dev.larder.LarderConfiguration;
import dev.larder.RedisSettings;
import java.io.ObjectInputStream;
import org.junit.jupiter.api.Test;

class SettingTypesTest {
    @Test
    void atMostLimitsASlidingPolicyAndShortensTheOthers() {
        Expiry sliding = Expiry.sliding(ofMinutes(10));

        assertThat(sliding.atMost(ofMinutes(60)).maxAge()).hasValue(ofMinutes(60));
        assertThat(sliding.atMost(ofMinutes(60))).isNotEqualTo(sliding);
        assertThat(sliding.atMost(ofMinutes(2)).getExpiryForCreation().getDurationAmount())
                .isEqualTo(120_000);
        assertThat(Expiry.absolute(ofMinutes(10)).atMost(ofMinutes(2))).isEqualTo(Expiry.absolute(ofMinutes(2)));
        assertThat(Expiry.never().atMost(ofMinutes(2))).isEqualTo(Expiry.absolute(ofMinutes(2)));
        assertThatIllegalArgumentException().isThrownBy(() -> sliding.atMost(ofMinutes(0)));
    }

    /** The file was written by commit fdb0a5d. */
    @Test
    void configurationThatTheFirstReleaseSerializedStillReads() throws Exception {
        try (var in = new ObjectInputStream(getClass().getResourceAsStream("first-release.ser"))) {
            var read = (LarderConfiguration<?, ?>) in.readObject();

            assertThat(read)
                    .isEqualTo(new LarderConfiguration<>()
                            .setMaxEntries(7)
                            .setExpiry(Expiry.sliding(ofMinutes(3)))
                            .setRedis(RedisSettings.of("redis://127.0.0.1")));
            assertThat(read.isExpirySet()).isTrue();
        }
    }
}
