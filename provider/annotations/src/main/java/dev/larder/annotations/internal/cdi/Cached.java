package dev.larder.annotations.internal.cdi;

import jakarta.enterprise.util.AnnotationLiteral;
import jakarta.interceptor.InterceptorBinding;
import java.lang.annotation.Annotation;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The binding that the extension puts on each caching method. JCache's annotations are not bindings, and as bindings
 * they would follow CDI's rules of inheritance, not the ones that hold in every container.
 */
@InterceptorBinding
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Cached {
    /** An instance to add to a method. */
    Annotation LITERAL = new AnnotationLiteral<Cached>() {};
}
