package dev.larder.internal.copy.plan;

import dev.larder.internal.copy.tape.Freezer;
import dev.larder.internal.copy.tape.Plan;
import dev.larder.internal.copy.tape.Thawer;
import java.io.IOException;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * An unmodifiable view or an {@code Arrays.asList}. Its copy is a view of the copy of what is behind it.
 *
 * <p>A view is never shared. What is behind it can be seen only after its {@code writeReplace}, and an immutable
 * replacement says nothing about the original.
 */
final class ViewPlan extends Plan {
    private final UnaryOperator<Object> view;

    ViewPlan(UnaryOperator<Object> view) {
        this.view = view;
    }

    @Override
    public void freeze(Object value, Freezer out) throws IOException {
        out.noteStream();
        out.write(FieldPeek.referencesOf(value).get(0));
    }

    @Override
    public Object thaw(Thawer in, int position) throws IOException {
        return view.apply(Objects.requireNonNull(in.read()));
    }
}
