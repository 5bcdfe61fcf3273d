package dev.larder.disk.files;

import java.io.IOException;

/** The files are not what the cache left, so they may hold values that were since replaced or removed. */
final class DamageException extends IOException {
    private static final long serialVersionUID = 1L;

    DamageException(String finding) {
        super(finding);
    }
}
