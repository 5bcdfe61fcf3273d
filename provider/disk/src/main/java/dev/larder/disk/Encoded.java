package dev.larder.disk;

import dev.larder.disk.files.Body;

/** The stored form of a value on its way to the disk or from it. Unlike a {@link Handle}, it outlasts its entry. */
final class Encoded {
    private static final byte[] NO_KEY = {};

    // Weighing a new value completes both, before any other thread sees it.
    Body body;
    byte[] key = NO_KEY;

    Encoded(Body body) {
        this.body = body;
    }
}
