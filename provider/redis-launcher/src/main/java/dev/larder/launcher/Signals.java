package dev.larder.launcher;

import java.io.IOException;
import java.io.UncheckedIOException;

/** Stops and resumes a process that this JVM started. */
public final class Signals {
    private Signals() {}

    /** Stops the process where it is: its sockets stay open, and nothing answers. */
    public static void freeze(Process process) {
        send("-STOP", process);
    }

    public static void thaw(Process process) {
        send("-CONT", process);
    }

    private static void send(String name, Process process) {
        if (!process.isAlive()) {
            return;
        }
        try {
            new ProcessBuilder("sh", "-c", "kill " + name + " " + process.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
