package dev.larder.internal.copy;

import java.io.IOException;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** An unmodifiable view or an {@code Arrays.asList}. Its copy is a view of the copy of what is behind it. */
final class ViewPlan extends Plan {
    private final UnaryOperator<Object> view;

    ViewPlan(UnaryOperator<Object> view) {
        this.view = view;
    }

    @Override
    boolean isShallowlyImmutable() {
        return true;
    }

    @Override
    void freeze(Object value, Freezer out) throws IOException {
        out.noteStream();
        out.write(FieldPeek.referencesOf(value).get(0));
    }

    @Override
    Object thaw(Thawer in, int position) throws IOException {
        return view.apply(Objects.requireNonNull(in.read()));
    }
}
