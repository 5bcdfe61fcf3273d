package dev.larder.internal.concurrent;

import org.jspecify.annotations.Nullable;

/** A subject to wait for that stays the same while the objects that stand for a key come and go. */
public record KeySubject(Object owner, int hash, Object key) {
    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeySubject subject && owner.equals(subject.owner) && key.equals(subject.key);
    }
}
