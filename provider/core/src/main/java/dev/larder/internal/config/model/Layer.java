package dev.larder.internal.config.model;

import dev.larder.internal.config.source.ConfigNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Settings that are laid over others. A setting is absent, has a value, or is cleared, which hides the ones below. */
public final class Layer {
    private record Statement(@Nullable Object value, ConfigNode source) {}

    private final Map<Setting<?>, Statement> statements = new LinkedHashMap<>();

    public <T> void set(Setting<T> setting, @Nullable T value, ConfigNode source) {
        statements.put(setting, new Statement(value, source));
    }

    public void clear(List<Setting<?>> settings, ConfigNode source) {
        settings.forEach(setting -> set(setting, null, source));
    }

    public void forget(List<Setting<?>> settings) {
        settings.forEach(statements::remove);
    }

    /** Lays the other layer over this one. */
    public Layer overlay(Layer above) {
        statements.putAll(above.statements);
        return this;
    }

    /** The settings that were written inside the node if {@code inside} is true, and otherwise all the others. */
    public Layer within(ConfigNode owner, boolean inside) {
        Layer part = new Layer().overlay(this);
        part.statements.values().removeIf(statement -> statement.source().isWithin(owner) != inside);
        return part;
    }

    @SuppressWarnings("unchecked") // Only set() stores values.
    public <T> @Nullable T get(Setting<T> setting) {
        Statement statement = statements.get(setting);
        return statement == null ? null : (T) statement.value();
    }

    public <T> T get(Setting<T> setting, T otherwise) {
        return Objects.requireNonNullElse(get(setting), otherwise);
    }

    public boolean is(Setting<Boolean> flag) {
        return get(flag, false);
    }

    /** Whether the setting has a value or is cleared. */
    public boolean mentions(Setting<?> setting) {
        return statements.containsKey(setting);
    }

    /** Throws an error about the first of the settings that has a value. */
    public void refuse(List<Setting<?>> settings, String reason) {
        for (Setting<?> setting : settings) {
            ConfigNode source = source(setting);
            if (source != null) {
                throw source.error(reason);
            }
        }
    }

    public void refuseIf(Setting<Boolean> flag, boolean value, String reason) {
        if (get(flag, !value) == value) {
            refuse(List.of(flag), reason);
        }
    }

    public <T> void ifSet(Setting<T> setting, Consumer<T> action) {
        T value = get(setting);
        if (value != null) {
            action.accept(value);
        }
    }

    /** Where the setting was given a value, if it was. */
    public @Nullable ConfigNode source(Setting<?> setting) {
        Statement statement = statements.get(setting);
        return statement == null || statement.value() == null ? null : statement.source();
    }
}
