package dev.larder.redis.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.internal.encoding.EntryId;
import dev.larder.internal.encoding.Payload;
import dev.larder.redis.format.StoredRecord;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ServerClocksTest {
    private static final long SECOND = 1_000_000;
    private static final long START = 1_800_000_000 * SECOND;

    private final ServerClocks clocks = new ServerClocks();

    private long secondsOld(long written, long version, long serverTime, long stamp, long ownTime) {
        StoredRecord record =
                new StoredRecord(0, version, written, new Payload(new EntryId(new byte[1]), new byte[0], 0));
        return TimeUnit.NANOSECONDS.toSeconds(
                clocks.read(0, serverTime, stamp, ownTime, ownTime).ageOf(record));
    }

    @Test
    void agesRunOnThroughASetbackThatNoStampShows() {
        assertThat(secondsOld(START, START, START + 100 * SECOND, START, 0)).isEqualTo(100);
        assertThat(secondsOld(START, START, START + 50 * SECOND, START, 10 * SECOND))
                .isEqualTo(110);

        long later = START + 55 * SECOND;
        assertThat(secondsOld(START, START, START + 60 * SECOND, later, 20 * SECOND))
                .isEqualTo(120);
        assertThat(secondsOld(later, later, START + 60 * SECOND, later, 20 * SECOND))
                .isEqualTo(5);
    }

    @Test
    void driftIsNoSetback() {
        secondsOld(START, START, START, START, 0);
        assertThat(secondsOld(START, START, START + 9_999 * SECOND, START, 10_000 * SECOND))
                .isEqualTo(9_999);
    }
}
