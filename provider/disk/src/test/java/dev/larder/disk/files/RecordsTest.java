package dev.larder.disk.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.larder.DiskSettings;
import dev.larder.Ticker;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;

class RecordsTest {
    @TempDir
    Path directory;

    private Records records;

    @BeforeEach
    void open() {
        records = new Records("shelf", DiskSettings.of(directory, 1 << 30), Ticker.system(), true);
    }

    @AfterEach
    void close() {
        records.close(true);
    }

    private Place put(Place old, int valueBytes) {
        Place place = new Place(records.nextSerial());
        records.put(old, place, 1, Long.MAX_VALUE, -1, new byte[1], new Body(new byte[valueBytes], 0, -1));
        return place;
    }

    @Test
    void aFlushThatRocksIsTooBusyForIsNoFailureOfTheDisk() throws Exception {
        RocksDB rocks = records.volume.current().rocks;
        rocks.pauseBackgroundWork();
        try {
            for (int buffer = 0; buffer < 2; buffer++) {
                put(null, 10);
                assertThat(records.flush()).isTrue();
            }

            assertThat(records.flush()).isFalse();
        } finally {
            rocks.continueBackgroundWork();
        }

        assertThat(records.isFailing()).isFalse();
        assertThat(records.read(put(null, 10)).length()).isEqualTo(10);
    }

    @Test
    void aLargeValueLeavesTheDiskWhenASmallOneTakesItsRow() throws Exception {
        Place overwritten = put(put(null, 100_000), 10);
        records.discard(put(null, 100_000));
        Place inherited = put(null, 10);

        Database database = records.volume.current();
        assertThat(inherited.row()).isOne();
        assertThat(database.rocks.get(database.bodies, Database.keyOf(overwritten.row())))
                .isNull();
        assertThat(database.rocks.get(database.bodies, Database.keyOf(inherited.row())))
                .isNull();
    }
}
