package dev.larder.internal.config.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PeerExpiryTest {
    @Test
    void combinedExpiryNeverOutlastsEitherPart() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            PeerExpiry first = randomExpiry(random);
            PeerExpiry second = randomExpiry(random);
            List<PeerExpiry> policies = List.of(first, second, first.and(second));
            long[] deadlines = policies.stream()
                    .mapToLong(policy -> policy.creation().toSeconds())
                    .toArray();
            for (long now = 1; now < 30 && now < deadlines[2]; now++) {
                assertThat(deadlines[2]).as("%s", policies).isLessThanOrEqualTo(Math.min(deadlines[0], deadlines[1]));
                boolean isRead = random.nextBoolean();
                for (int i = 0; i < deadlines.length; i++) {
                    Duration time =
                            isRead ? policies.get(i).access() : policies.get(i).update();
                    deadlines[i] = time == null ? deadlines[i] : now + time.toSeconds();
                }
            }
        }
    }

    private static PeerExpiry randomExpiry(Random random) {
        Duration[] times = random.longs(3, 1, 20).mapToObj(Duration::ofSeconds).toArray(Duration[]::new);
        return new PeerExpiry(times[0], random.nextBoolean() ? times[1] : null, random.nextBoolean() ? times[2] : null);
    }
}
