/**
 * Lincheck's model checking: it runs a short race again and again, and switches threads at other points each time.
 *
 * <p>It assumes that memory is sequentially consistent. What weaker ordering can do is left to the jcstress tests.
 */
package dev.larder.model.checking;
