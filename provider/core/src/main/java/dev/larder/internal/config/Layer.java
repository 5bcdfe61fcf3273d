package dev.larder.internal.config;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Settings that are laid over others. A setting is absent, has a value, or is cleared, which hides the ones below. */
final class Layer {
    private record Statement(@Nullable Object value, Node source) {}

    private final Map<Setting<?>, Statement> statements = new LinkedHashMap<>();

    <T> void set(Setting<T> setting, @Nullable T value, Node source) {
        statements.put(setting, new Statement(value, source));
    }

    void clear(List<Setting<?>> settings, Node source) {
        settings.forEach(setting -> set(setting, null, source));
    }

    void forget(List<Setting<?>> settings) {
        settings.forEach(statements::remove);
    }

    /** Lays the other layer over this one. */
    Layer cover(Layer above) {
        statements.putAll(above.statements);
        return this;
    }

    /** The settings that were written inside the node, or else those that were not. */
    Layer within(Node owner, boolean inside) {
        Layer part = new Layer().cover(this);
        part.statements.values().removeIf(statement -> statement.source().isWithin(owner) != inside);
        return part;
    }

    @SuppressWarnings("unchecked") // Only set() stores values.
    <T> @Nullable T get(Setting<T> setting) {
        Statement statement = statements.get(setting);
        return statement == null ? null : (T) statement.value();
    }

    <T> T get(Setting<T> setting, T otherwise) {
        return Objects.requireNonNullElse(get(setting), otherwise);
    }

    <T> void ifSet(Setting<T> setting, Consumer<T> action) {
        T value = get(setting);
        if (value != null) {
            action.accept(value);
        }
    }

    /** Where the setting was given a value, if it was. */
    @Nullable
    Node source(Setting<?> setting) {
        Statement statement = statements.get(setting);
        return statement == null || statement.value() == null ? null : statement.source();
    }
}
