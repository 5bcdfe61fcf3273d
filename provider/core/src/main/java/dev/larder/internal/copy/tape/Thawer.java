package dev.larder.internal.copy.tape;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputValidation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Builds one copy from a {@link Frozen.Tape}. */
public final class Thawer {
    private record Validation(ObjectInputValidation callback, int priority) {}

    private final Frozen.Tape tape;
    private final @Nullable Object[] items;

    /** The object of each step so far, by position. A tree needs none. */
    private final @Nullable Object @Nullable [] built;

    private int position;
    private SerializedParts.@Nullable Reader stream;
    private @Nullable List<Validation> validations;

    Thawer(Frozen.Tape tape) {
        this.tape = tape;
        items = tape.items;
        built = tape.hasBackReferences ? new Object[items.length] : null;
    }

    /** The copy of the next object. */
    public @Nullable Object read() throws IOException {
        int at = position++;
        Object item = items[at];
        if (!(item instanceof Step step)) {
            return item;
        }
        Object copy = step.thaw(this, at);
        announce(at, copy);
        return copy;
    }

    /** The next item itself, which is not null. */
    public Object readAsIs() {
        return Objects.requireNonNull(items[position++]);
    }

    public @Nullable Object peek() {
        return items[position];
    }

    public int readCount() {
        return (Integer) readAsIs();
    }

    public void fill(@Nullable Object[] array) throws IOException {
        for (int i = 0; i < array.length; i++) {
            array[i] = read();
        }
    }

    public @Nullable Object[] readArray(int count) throws IOException {
        @Nullable Object[] array = new Object[count];
        fill(array);
        return array;
    }

    /** What {@link Freezer#writeParts} wrote. The array may be the tape's own. */
    public @Nullable Object[] readParts() throws IOException {
        Object first = readAsIs();
        return first instanceof Integer count ? readArray(count) : (Object[]) first;
    }

    /** Makes the object of the step at a position known to back references, and tells whether there are any. */
    public boolean announce(int at, @Nullable Object copy) {
        if (built == null) {
            return false;
        }
        built[at] = copy;
        return true;
    }

    @Nullable
    Object builtAt(int at) {
        return Objects.requireNonNull(built)[at];
    }

    @Nullable
    Object deserialize() throws IOException {
        if (stream == null) {
            stream = new SerializedParts.Reader(Objects.requireNonNull(tape.serialized), this);
        }
        try {
            return stream.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    public void addValidation(ObjectInputValidation callback, int priority) {
        if (validations == null) {
            validations = new ArrayList<>();
        }
        validations.add(new Validation(callback, priority));
    }

    /** Runs the callbacks of {@code registerValidation} as a stream does: highest priority first, then latest first. */
    void validate() throws InvalidObjectException {
        if (validations != null) {
            validations.sort(Comparator.comparingInt(Validation::priority));
            for (int i = validations.size() - 1; i >= 0; i--) {
                validations.get(i).callback().validateObject();
            }
        }
    }
}
