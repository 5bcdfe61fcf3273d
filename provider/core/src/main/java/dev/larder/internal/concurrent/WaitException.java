package dev.larder.internal.concurrent;

/** A wait was ended early: by an interrupt, which is then the cause, or because its blocker waits for this thread. */
public final class WaitException extends Exception {
    private static final long serialVersionUID = 1L;

    WaitException(boolean interrupted) {
        super(interrupted ? "Interrupted" : "Deadlocked", interrupted ? new InterruptedException() : null);
    }

    public boolean isInterrupt() {
        return getCause() != null;
    }
}
