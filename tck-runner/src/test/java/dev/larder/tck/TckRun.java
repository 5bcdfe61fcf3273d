package dev.larder.tck;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** What one run of {@link TckRunner} covers. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@interface TckRun {
    /** How many tests must pass. */
    int tests();

    /** The tests that do not apply to this run, each a class name or {@code class#method}. */
    String[] notApplicable() default {};
}
