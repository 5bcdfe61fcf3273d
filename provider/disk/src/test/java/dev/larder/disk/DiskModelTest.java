package dev.larder.disk;

import dev.larder.DiskSettings;
import dev.larder.LarderConfiguration;
import dev.larder.model.ModelContract;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

class DiskModelTest extends ModelContract {
    @TempDir
    static Path directory;

    @Override
    protected Eviction configure(LarderConfiguration<Integer, Integer> configuration) {
        try {
            Path own = Files.createTempDirectory(directory, "scenario");
            configuration.setStoreByValue(true).setDisk(DiskSettings.of(own, 64 << 20));
            return Eviction.NONE;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    protected int steps() {
        return 3000;
    }
}
